// @ts-check
// The game maker. Its form holds a file's text as it was last typed, `base`, and the fields that change that.
// Whichever of the fields and the text is being typed in is left alone, and the other waits for the answer.

import "./clicks.js";
import { onDrop } from "./drops.js";
import { BROUGHT, forgetNews, offerGame, play } from "./game_file.js";
import { clearProblems, make, problemNote } from "./messages.js";
import { byId, morph } from "./morph.js";
import { busy, fieldsOf, post, settled } from "./requests.js";

/** @typedef {{message: string, problem?: string, spot?: {name: string, row: number, column: number}}} Mistake */

const LAST_START = "game start"; // in local storage
const LONG = 30; // characters in a formula that needs a line to itself

const form = /** @type {HTMLFormElement} */ (byId("maker"));
const finish = /** @type {HTMLFormElement} */ (byId("finish"));
const from = /** @type {HTMLSelectElement} */ (byId("from"));
const afresh = /** @type {HTMLButtonElement} */ (byId("afresh"));
const fields = /** @type {HTMLFieldSetElement} */ (byId("fields"));
const text = /** @type {HTMLTextAreaElement} */ (byId("text"));
const named = (/** @type {string} */ name) => /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll(`[name=${name}]`)]);
const [base] = named("base");
const [seed] = named("seed");

/** The latest answer that was shown. */
let shown = { id: "", text: "" };
/** @type {Promise<unknown>} Done once the page shows all that has been typed. */
let inStep = Promise.resolve();

// Drafts. Each game that is started from has its own, so choosing another loses nothing.

const startingText = () => from.selectedOptions[0].dataset.text ?? "";
const draftKey = () => `game draft ${from.value}`;

function keepDraft() {
  afresh.disabled = false;
  forgetNews(finish);
  localStorage[draftKey()] = JSON.stringify({ start: startingText(), typed: `${fieldsOf(form)}` });
}

function begin() {
  localStorage[LAST_START] = from.value;
  history.replaceState(null, "", `?start=${from.value}`);
  const draft = JSON.parse(localStorage[draftKey()] ?? "{}");
  const kept = new URLSearchParams(draft.start === startingText() ? draft.typed : { base: startingText() });
  afresh.disabled = draft.start !== startingText();
  base.value = kept.get("base") ?? "";
  fields.disabled = true;
  text.readOnly = true;
  return update(kept);
}

function beginAfresh() {
  localStorage.removeItem(draftKey());
  return begin();
}

// Asking, and showing the answer

let changes = 0;

/**
 * One request is out at a time, and only the latest change is asked about.
 * @param {URLSearchParams} [restored] a draft, in place of what the form holds
 */
function update(restored) {
  changes += 1;
  const mine = changes;
  async function ask() {
    if (mine !== changes) return;
    const body = restored ?? fieldsOf(form);
    body.set("seed", seed.value);
    const answer = await post("maker/show", body);
    if (mine === changes) show(answer.ok ? answer : { text: text.value, mistake: answer });
  }
  inStep = busy(inStep.then(ask).catch(reportError));
  return inStep;
}

/** @type {(() => unknown) | undefined} */
let due;
const updateWhenSettled = settled(() => due?.());

function updateSoon() {
  changes += 1; // an answer that is on its way is out of date
  due = () => {
    due = undefined;
    update();
  };
  keepDraft();
  updateWhenSettled();
}

/** @param {{text: string, id?: string, fields?: string, left_out?: string[], kept?: string[], mistake?: Mistake, trial?: string}} answer */
function show(answer) {
  shown = { id: answer.id ?? "", text: answer.text };
  if (text.readOnly) text.value = answer.text;
  text.readOnly = false;
  if (fields.disabled) {
    fields.querySelector("progress")?.remove();
    if (answer.fields) fields.innerHTML = answer.fields;
    fields.disabled = !answer.fields;
    fields.toggleAttribute("data-readable", !fields.disabled);
    byId("unreadable").hidden = !(fields.disabled && fields.children.length);
    for (const side of fields.querySelectorAll(".sides input")) side.classList.toggle("long", (side.getAttribute("value") ?? "").length > LONG);
  }
  clearProblems(form);
  for (const part of [byId("trial"), byId("glance")]) part.classList.toggle("stale", Boolean(answer.mistake));
  for (const button of finish.querySelectorAll("button")) button.disabled = false;
  if (answer.mistake) return mark(answer.mistake);
  clearProblems(finish);
  morph(byId("trial"), answer.trial ?? "");
  byId("glance").innerHTML = document.querySelector("[data-glance]")?.innerHTML ?? "";
  for (const tick of named("keep")) tick.parentElement?.toggleAttribute("hidden", tick.checked && !answer.kept?.includes(tick.value));
  byId("left-out").hidden = !answer.left_out?.length;
  byId("left-out").textContent = `Left out, since the game no longer has a use for them: ${answer.left_out?.join("; ")}.`;
}

/** @param {Mistake} mistake */
function mark({ message, problem, spot }) {
  const control = spot && named(spot.name)[spot.row];
  const hasField = control?.offsetParent;
  if (spot && control && hasField) {
    const note = complain(control, problem ?? message);
    if (spot.column && control.value) note.append(pointedAt(control.value, spot.column));
    const row = control.closest("li");
    if (row) row.append(note);
    else control.closest(".field")?.after(note);
  }
  if (!hasField || document.activeElement === text) {
    text.before(complain(text, message));
    byId("file").setAttribute("open", "");
  }
}

/** @type {(control: Element, message: string) => HTMLElement} */
function complain(control, message) {
  control.setAttribute("aria-invalid", "true");
  return problemNote(message);
}

/** @type {(formula: string, column: number) => HTMLElement} */
function pointedAt(formula, column) {
  const letters = [...formula];
  const line = make("code", { ariaHidden: "true" });
  line.append(letters.slice(0, column - 1).join(""), make("mark", { textContent: letters[column - 1] ?? " " }), letters.slice(column).join(""));
  return line;
}

// Typing and pressing

function fieldsChanged() {
  text.readOnly = true;
  updateSoon();
}

fields.addEventListener("input", fieldsChanged);

text.addEventListener("input", () => {
  base.value = text.value.slice(0, Number(text.dataset.longest) * 2 + 1); // enough to be refused, whatever its letters
  fields.disabled = true; // so they are not sent, and are read from the text
  updateSoon();
});

fields.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const { add, row: how } = target.dataset;
  const row = target.closest("li");
  if (add) addRow(add);
  if (row && how === "up") row.previousElementSibling?.before(row);
  if (row && how === "down" && !row.nextElementSibling?.matches(":last-child")) row.nextElementSibling?.after(row);
  if (row && how === "remove") {
    /** @type {HTMLElement} */ (fields.querySelector(`[data-add=${row.parentElement?.id}]`)).focus();
    row.remove();
  } else if (row) target.focus();
  fieldsChanged();
});

/** @param {string} list A new outcome goes before the last, which takes whatever is left. */
function addRow(list) {
  const fresh = /** @type {HTMLTemplateElement} */ (byId(`new-${list}`)).content.cloneNode(true);
  const first = /** @type {DocumentFragment} */ (fresh).querySelector("input");
  byId(list).insertBefore(fresh, byId(list).querySelector(".outcome:last-child"));
  first?.focus();
}

function reseed() {
  seed.value = `${Math.random()}`;
}

byId("trial").addEventListener("click", ({ target }) => {
  if (target !== byId("again")) return;
  reseed();
  update();
});

finish.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  due?.();
  await inStep;
  const wrong = /** @type {HTMLElement | null} */ (form.querySelector("[aria-invalid]"));
  if (wrong) {
    wrong.focus();
    clearProblems(finish);
    finish.prepend(problemNote("First mend the mistake that is marked."));
  } else if (target.dataset.game === "save") save();
  else if (await play(target, shown.text)) {
    const own = /** @type {HTMLOptionElement} */ (from.querySelector("[value=own]"));
    Object.assign(own, { text: "This campaign's game", selected: true }).dataset.text = shown.text;
    beginAfresh();
  }
});

/** From the top window, since the browser edition's frame may show nothing but the site. */
function save() {
  const href = URL.createObjectURL(new Blob([shown.text], { type: "application/toml" }));
  Object.assign((top ?? window).document.createElement("a"), { href, download: `${shown.id}.toml` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

from.addEventListener("change", () => {
  due = undefined;
  forgetNews(finish);
  begin();
});
afresh.addEventListener("click", () => {
  due = undefined;
  from.focus();
  beginAfresh();
});
addEventListener("submit", (event) => event.preventDefault());
onDrop(([file]) => offerGame(file, `${file.name} is not a game's file.`));

if (BROUGHT in localStorage) {
  const option = new Option("The file that you opened", "file");
  option.dataset.text = localStorage[BROUGHT];
  from.prepend(option);
}
const isOffered = (/** @type {string | undefined} */ start) => [...from.options].some(({ value }) => value === start);
from.value = [from.dataset.asked, localStorage[LAST_START], from.dataset.usual].find(isOffered);
reseed();
begin().then(() => {
  const [title] = named("title");
  if (document.activeElement !== document.body || matchMedia("(pointer: coarse)").matches) return;
  title?.focus();
  if (afresh.disabled) title?.select();
});
