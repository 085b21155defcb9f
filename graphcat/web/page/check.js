// Check: one document at a time, and the topics that it is about.

import { call, query } from "./api.js";
import { actionOf } from "./check-keys.js";
import { choicesOf, control, documentOf, restOf, standingOf, unfairnessOf } from "./check-view.js";
import { fill, h } from "./dom.js";
import { picker } from "./picker.js";

const GLANCE = 200; // ms; nobody reacts to a document sooner, so an earlier key was not meant for it
const HEARTBEAT = 5000; // ms between renewals of the claim

export async function show(root, page) {
  const { taxonomy, signal } = page;
  const me = crypto.getRandomValues(new Uint32Array(3)).join("-"); // the name of this window's claims
  const send = (method, path, body) => call(method, path, { body, parameters: { taxonomy } });

  let turn = { question: null };
  let work = null; // the request that is under way
  let seenFrom = Infinity; // the time from which a key may answer this question
  let early = []; // what was pressed before that
  let proposal = null; // what Enter would do: an early key's answer, or one that failed
  let isSeveral = false;
  let hasAnswered = false;
  let wantsSkipped = false;
  let categories, search, initials, glancing, passedOver;
  const ticked = new Map();
  const history = [];

  const standing = h("div.standing.grow");
  const onlyRandom = h("input", { type: "checkbox", onchange: () => !turn.question && !work && perform(ask) });
  const mode = h("label.row.small.muted", { title: "These narrow the interval. The others teach more." }, onlyRandom, "Only random questions");
  const article = h("article.card.stack", { tabindex: 0, "aria-label": "The document" });
  const [finder, list, chosen, rest] = [h("div"), h("ol.choices"), h("div.row.chosen"), h("div.card.empty", { hidden: true })];
  const [alarm, last] = [h("p.alarm", { role: "alert" }), h("p.grow.small.muted.last", { role: "status" })];
  const unfair = h("p.note.small", { hidden: true });
  const several = control("Several", "+", "Plus", () => act(["several"]));
  const undoing = control("Undo", "←", "ArrowLeft Control+Z", () => act(["undo"]), "button.quiet");
  const desk = h("div.desk", { hidden: true }, article,
    h("section.card.stack.answer", { "aria-label": "Your answer" },
      h("h2", "What is it about?"), finder, list,
      h("div.stack.tight.foot", chosen,
        h("div.row.others",
          control("None fits", "0", "0", (event) => act(["none"], event)), several,
          control("Skip", "→", "ArrowRight", (event) => act(["skip"], event))))));
  fill(root, h("h1.unseen", "Check"), h("div.row.summary", standing, mode), h("div.row.trail", undoing, last, unfair), alarm, rest, desk);

  function draw() {
    const { question } = turn;
    const choices = question?.choices ?? [];
    const focused = [...list.querySelectorAll("button")].indexOf(document.activeElement);
    const onChoose = (at, isOneOfSeveral, event) => act(["choose", at, isOneOfSeveral], event);
    fill(list, choicesOf(choices, { ticked, proposed: proposal?.ids ?? [], onChoose }));
    list.querySelectorAll("button")[focused]?.focus();
    const typed = [...ticked.values()].filter(({ id }) => !choices.some((choice) => choice.id === id));
    fill(chosen,
      typed.map((category) => control([category.name, " ×"], null, null, () => act(["pick", category, true]), "button.chip.answered")),
      ticked.size
        ? control(`Save ${ticked.size === 1 ? "this topic" : `these ${ticked.size} topics`}`, "Enter", "Enter", () => act(["confirm"]), "button.primary")
        : h("span.muted.small", "Pick each topic that fits, then save."));
    chosen.hidden = !isSeveral;
    several.ariaPressed = isSeveral;
    undoing.disabled = !history.length;
    fill(alarm, proposal && [h("span.grow", proposal.message), control(proposal.label, "Enter", "Enter", () => act(["confirm"]))]);
    alarm.classList.toggle("failed", Boolean(proposal?.failed));
  }

  function present(next) {
    const isSame = next.question && next.question.id === turn.question?.id && next.question.hash === turn.question.hash;
    turn = next;
    desk.hidden = !turn.question;
    rest.hidden = !desk.hidden;
    if (!turn.question) {
      const isTagging = Boolean(page.outline().running) || page.jobs().some(({ state }) => state === "running" || state === "waiting");
      const onTag = () => send("POST", "/classify", {}).then(page.refresh).then(() => turn.question || present(turn));
      const content = h("div", restOf(turn, { isTagging, link: page.link, onTag, onSkipped }));
      if (content.textContent !== rest.textContent) fill(rest, [...content.children]);
    } else if (!isSame) {
      fill(article, documentOf(turn.question, page.link)).scrollTop = 0;
      if (document.activeElement !== search.input) article.focus({ preventScroll: true });
      if (article.getBoundingClientRect().top < 0) article.scrollIntoView();
    }
  }

  async function ask(asking = {}) {
    const kind = wantsSkipped ? "skipped" : onlyRandom.checked ? "random" : "mixed";
    const next = await send("POST", "/review/next", { window: me, kind, ...asking });
    if (signal.aborted) return;
    present(next);
    measure();
  }

  function onSkipped() {
    if (work) return;
    wantsSkipped = true;
    perform(ask);
  }

  let measuring = null;
  /** One request at a time, and one more if it was asked for meanwhile. */
  async function measure() {
    if (measuring) return void (measuring.again = true);
    measuring = {};
    try {
      const found = await send("GET", "/review/standing");
      wantsSkipped &&= found.unanswered > 0 || turn.skipped > 0;
      mode.hidden = !found.can_measure;
      fill(standing, standingOf(found));
      if (passedOver !== found.unanswered) fill(unfair, unfairnessOf((passedOver = found.unanswered), onSkipped));
      unfair.hidden = !passedOver;
    } catch {
      // The next answer, or the shell, tells of the same fault.
    }
    const { again } = measuring;
    measuring = null;
    if (again && !signal.aborted) measure();
  }

  /** Does one thing at a time. No key answers until what follows it has been on the screen. */
  function perform(task) {
    clearTimeout(glancing);
    [seenFrom, proposal, root.ariaBusy] = [Infinity, null, true];
    draw();
    work = task().catch((failure) => {
      // The document that is shown may have its answer already, so it must not get another.
      present({ question: null });
      rest.hidden = true;
      proposal = { message: `No question could be fetched. ${failure.message}`, label: "Try again", failed: true, run: ask };
    }).then(() => {
      work = null;
      if (signal.aborted) return;
      if (proposal?.failed) early = []; // they were meant for what did not come
      draw();
      requestAnimationFrame(() => {
        clearTimeout(glancing);
        if (!work) glancing = setTimeout(open, GLANCE);
      });
    });
  }

  function open() {
    [seenFrom, root.ariaBusy] = [performance.now(), false];
    for (const action of early.splice(0)) act(action, { timeStamp: 0 });
  }

  const nameOf = (found) => (found.length ? found.map(({ name }) => `“${name}”`).join(", ") : "“None fits”");
  const captionOf = ({ title, text, id }) => (title || text.slice(0, 80) || id).replace(/\s+/g, " ");

  async function save(question, found) {
    const ids = found.map(({ id }) => id);
    try {
      const { before } = await send("POST", "/review/answer", { id: question.id, hash: question.hash, categories: ids });
      // A second try may find the first one stored after all.
      const isRepeat = before?.only && ids.length === before.about.length && before.about.every(({ id }) => ids.includes(id));
      history.push({ question, isAnswer: true, before: question.wasTried && (isRepeat || (!ids.length && before?.none)) ? null : before });
    } catch (failure) {
      const isRefused = failure.status >= 400 && failure.status < 500 && failure.status !== 401;
      question.wasTried = true;
      proposal = {
        message: `Your answer ${nameOf(found)} was not saved. ${failure.message}`, failed: true, ids,
        ...(isRefused ? { label: "Load it again", run: () => load().then(ask) } : { label: "Try again", run: () => save(question, found) }),
      };
      return;
    }
    hasAnswered = true;
    fill(last, `Saved ${nameOf(found)} for: `, h("bdi", captionOf(question)));
    await moveOn();
  }

  async function skip(question) {
    wantsSkipped = false;
    await moveOn({ skip: question.id });
    history.push({ question });
    fill(last, question.is_random ? "Skipped a random question, which will come back later: " : "Skipped: ", h("bdi", captionOf(question)));
  }

  function moveOn(asking) {
    ticked.clear();
    isSeveral = false;
    return ask(asking);
  }

  async function undo() {
    const { question, isAnswer, before } = history.at(-1);
    const ids = (found) => found.map(({ id }) => id);
    let held;
    try {
      // The claim comes first, or another window might be given the document once it is free.
      ({ held } = await send("PUT", "/review/claim", { window: me, id: question.id }));
      const restored = before && { [before.only ? "replace" : "add"]: ids(before.about), refuse: ids(before.not_about) };
      if (isAnswer) await send("POST", "/corrections", { ids: [question.id], undo: true, ...restored });
    } catch (failure) {
      const isLost = failure.status === 400 || failure.status === 404;
      if (isLost) history.pop();
      proposal = { message: `That was not undone. ${failure.message}`, failed: true, label: isLost ? "Go on" : "Try again", run: isLost ? ask : undo };
      return;
    }
    history.pop();
    fill(last, isAnswer ? "Took back the answer for: " : "Back to: ", h("bdi", captionOf(question)), !held && ". It is open in another window.");
    await moveOn(held ? { id: question.id } : {});
  }

  /** `event` says when it was asked for. What would answer an unseen document is only proposed. */
  function act(action, event = { timeStamp: performance.now() }) {
    const [name, value, isOneOfSeveral] = action;
    const { question } = turn;
    if (name === "find" || name === "type") return search.input.focus();
    if (name === "cancel" && document.activeElement === search.input) return clearSearch();
    if (work || (seenFrom === Infinity && (name !== "undo" || early.length))) return void early.push(action);
    const isEarly = event.timeStamp < seenFrom || event.detail > 1; // the second half of a double click
    const decide = (what, run, ids) => {
      if (!isEarly) return clearSearch(), perform(run);
      proposal = { message: `You chose ${what} before this document was on the screen, so nothing was saved yet.`, label: "Confirm", ids, run };
    };
    const answer = (found) => decide(nameOf(found), () => save(question, found), found.map(({ id }) => id));

    if (name === "undo") {
      if (history.length) perform(undo);
    } else if (name === "confirm" && proposal) {
      if (!isEarly) perform(proposal.run);
    } else if (!question) {
      return;
    } else if (name === "confirm") {
      if (ticked.size) answer([...ticked.values()]);
    } else if (name === "none") {
      answer([]);
    } else if (name === "skip") {
      decide("“Skip”", () => skip(question));
    } else if (name === "several" || name === "cancel") {
      isSeveral = name === "several" && !isSeveral;
      ticked.clear();
      if (!proposal?.failed) proposal = null;
    } else {
      const category = name === "pick" ? value : question.choices[value];
      if (category && (isSeveral ||= isOneOfSeveral)) {
        ticked.delete(category.id) || ticked.set(category.id, category);
        proposal = null;
      } else if (category) {
        answer([category]);
      }
    }
    draw();
  }

  function clearSearch() {
    search.input.value = "";
    if (document.activeElement === search.input) article.focus({ preventScroll: true });
  }

  /** The topics to type among, again if they have changed. */
  async function load() {
    const found = await page.categories();
    if (found === categories) return;
    categories = found;
    initials = new Set(found.map(({ name }) => name[0].toLowerCase()));
    search = picker(found, {
      label: "Type to find any other topic",
      onPick(category, event) {
        clearSearch();
        act(["pick", category, event.shiftKey], event);
      },
    });
    search.input.addEventListener("input", () => search.input.value || clearSearch());
    fill(finder, search);
  }

  /** Keeps the claim, and looks again if there was nothing to ask. */
  async function keepUp() {
    const { question } = turn;
    if (work || proposal?.failed || seenFrom === Infinity) return;
    if (!question) return perform(() => load().then(ask));
    const { held } = await send("PUT", "/review/claim", { window: me, id: question.id }).catch(() => ({ held: true }));
    if (held || work || question !== turn.question) return;
    fill(last, "Another window took over the last document while this one was away.");
    perform(moveOn);
  }

  /** These requests outlive the page. */
  function leave() {
    const tell = (method, path, body) =>
      fetch(`/api${path}${query({ taxonomy })}`, { method, keepalive: true, body: JSON.stringify(body), headers: { "content-type": "application/json" } }).catch(() => {});
    tell("PUT", "/review/claim", { window: me, id: null });
    if (hasAnswered) tell("POST", "/learn", {}).then(page.refresh);
    hasAnswered = false;
  }

  await load();
  if (signal.aborted) return;
  const heartbeat = setInterval(keepUp, HEARTBEAT);
  signal.addEventListener("abort", async () => {
    clearInterval(heartbeat);
    clearTimeout(glancing);
    const wasAtWork = Boolean(work);
    await work;
    leave();
    if (wasAtWork && proposal?.failed) throw new Error(proposal.message); // the shell shows it
  });
  addEventListener("pagehide", leave, { signal });
  addEventListener("beforeunload", (event) => proposal?.failed && proposal.ids && event.preventDefault(), { signal });
  addEventListener("keydown", (event) => {
    const action = actionOf(event, { box: search.input, beginsTopic: (letter) => initials.has(letter.toLowerCase()) });
    if (!action) return;
    if (action[0] !== "type") event.preventDefault();
    if (!event.repeat) act(action, event);
  }, { signal, capture: true });
  page.onChange(async () => {
    measure();
    await load();
    if (!turn.question) keepUp();
  });
  perform(ask);
  await work;
}
