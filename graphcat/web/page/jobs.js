// Shows and follows the service's long work.

import { Failure, get } from "./api.js";
import { h, number } from "./dom.js";

export function stepsOf(job) {
  const steps = job.steps.length ? job.steps : [{ label: job.name }];
  return steps.map(({ label, done, total }) =>
    h("span.step", label,
      h("progress", total > 1 ? { value: done, max: total } : {}),
      total > 1 && h("span.muted.number", `${number(done)} of ${number(total)}`)),
  );
}

/** Waits for a job, and gives it as it ended. Throws if it failed. */
export async function follow(job, onProgress = () => {}) {
  while (job.state === "waiting" || job.state === "running") {
    onProgress(job);
    await new Promise((resolve) => setTimeout(resolve, 250));
    job = await get(`/jobs/${job.id}`);
  }
  if (job.error) throw new Failure(job.error, job.status);
  return job;
}
