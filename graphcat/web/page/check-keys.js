// Turns key presses into actions. No letter is a shortcut, so a topic's name can be typed at once.

const isLetter = (key) => /^\p{L}$/u.test(key);

/**
 * The digit that a key stands for, or null. Layouts such as AZERTY have other signs on the digits'
 * keys. Those count as the digit, unless they are a letter that some topic begins with.
 */
function digitOf({ key, code }, beginsTopic) {
  if (/^\d$/.test(key)) return Number(key);
  const place = /^Digit(\d)$/.exec(code);
  return place && !(isLetter(key) && beginsTopic(key)) ? Number(place[1]) : null;
}

/** Gives what to do, as [name, ...arguments], or null to leave the key to the browser. */
export function actionOf(event, { box, beginsTopic }) {
  const { key, target, shiftKey } = event;
  const isTyping = target === box;
  if (event.isComposing || target.closest("select, textarea, dialog")) return null;
  if (key === "Escape") return ["cancel"];
  if (isTyping && box.value) return null;
  const isCommand = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isCommand) {
    const isZ = /^[a-z]$/i.test(key) ? key.toLowerCase() === "z" : event.code === "KeyZ";
    return isZ && !event.altKey && !shiftKey ? ["undo"] : null;
  }
  if (key === "ArrowLeft") return ["undo"];
  if (key === "ArrowRight") return ["skip"];
  if (key === "Enter") return target.closest("a, button") || box.ariaExpanded === "true" ? null : ["confirm"];
  if (isTyping) return null;
  const digit = shiftKey && "+/".includes(key) ? null : digitOf(event, beginsTopic);
  if (digit === 0) return ["none"];
  // Where Shift is needed to type the digit itself, it cannot also mean "and others".
  if (digit) return ["choose", digit - 1, shiftKey && !/^\d$/.test(key)];
  if (key === "+" || key === "=") return ["several"];
  if (key === "/") return ["find"];
  return ([...key].length === 1 && key !== " ") || key === "Dead" || key === "Process" ? ["type"] : null;
}
