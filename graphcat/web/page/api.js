// Calls the service. The cookie carries the token.

export class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** A query string. A list repeats its name, and empty values are left out. */
export function query(parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values].flat().filter((value) => value != null && value !== "").map((value) => [name, value]),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

/** Gives the reply's JSON, or else its text. `body` is sent as JSON, unless it is a file. */
export async function call(method, path, { parameters, body, signal } = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const request = isJson
    ? { method, signal, body: JSON.stringify(body), headers: { "content-type": "application/json" } }
    : { method, signal, body };
  const reply = await fetch(`/api${path}${query(parameters)}`, request).catch((error) => {
    throw signal?.aborted ? error : new Failure("graphcat does not answer. Is `graphcat serve` still running?", 0);
  });
  const hasJson = reply.status !== 204 && reply.headers.get("content-type")?.includes("json");
  const content = await (hasJson ? reply.json() : reply.text());
  if (!reply.ok) throw new Failure(content.detail ?? reply.statusText, reply.status);
  return content;
}

export const get = (path, parameters, signal) => call("GET", path, { parameters, signal });
export const post = (path, body, parameters) => call("POST", path, { body, parameters });
