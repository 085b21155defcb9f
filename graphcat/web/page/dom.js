// Builds elements. A string is always put in as text, so nothing of a document can be markup.

/** h("a.chip.small", {href, onclick}, "text", [more], null) */
export function h(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const element = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, rest);
}

/** Replaces an element's children. Lists are flattened, and null and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c != null && c !== false));
  return element;
}

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

export function toast(message, failed = false) {
  const element = h(failed ? "div.toast.failed" : "div.toast", message);
  document.querySelector("#toasts").replaceChildren(element);
  setTimeout(() => element.remove(), failed ? 10000 : 4000);
}

/** A modal form. If `submit` fails, it stays open and says why. Gives whether it was submitted. */
export function dialog({ title, body, action, submit = () => {} }) {
  const error = h("p.error", { role: "alert", hidden: true });
  const confirm = h("button.primary", action);
  const cancel = h("button", { type: "button", onclick: () => element.close() }, "Cancel");
  const form = h("form.stack", { onsubmit }, h("h2", title), body, error, h("div.row.actions", cancel, confirm));
  const element = h("dialog", { "aria-label": title }, form);

  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit(new FormData(form));
      element.close("submitted");
    } catch (failure) {
      fill(error, failure.message).hidden = confirm.disabled = false;
    }
  }

  document.body.append(element);
  element.showModal();
  return new Promise((resolve) => {
    element.addEventListener("close", () => {
      element.remove();
      resolve(element.returnValue === "submitted");
    });
  });
}
