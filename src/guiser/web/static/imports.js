// @ts-check
// Whatever is dropped or pasted anywhere on the screen is shown, and then brought in.

import { showModal } from "./dialog.js";
import { onDrop } from "./drops.js";
import { forgetChoices, takeEntries, tally, tickedKeys } from "./entries.js";
import { clearProblems, make, showProblem, toastRefusal } from "./messages.js";
import { byId } from "./morph.js";
import { post, settled } from "./requests.js";
import "./game_file.js";

const START = 4096; // enough of a larger file to tell what it is
const LINES_OF_A_BLOCK = 3;

const form = /** @type {HTMLFormElement} */ (byId("import"));
const modal = /** @type {HTMLDialogElement} */ (byId("importing"));
const chooser = /** @type {HTMLInputElement} */ (form.elements.namedItem("files"));
const pasted = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("pasted"));
const button = /** @type {HTMLButtonElement} */ (form.querySelector("footer > .primary"));
const shown = byId("import-shown");
const columns = byId("import-columns");
const renames = byId("import-renames");

/** Until what is on show is what the form now holds, nothing can be brought in. */
let stale = true;
/** @type {string | undefined} The server's HTML, as last shown. */
let drawn;

/**
 * @param {FileList | null} files
 * @param {string} text
 */
function start(files, text) {
  const held = new DataTransfer(); // a copy, since the form's reset empties the chooser's own list
  for (const file of files ?? []) held.items.add(file);
  form.reset();
  chooser.files = held.files;
  pasted.value = text;
  pasted.scrollTop = 0;
  byId("import-pasted").hidden = Boolean(files);
  byId("import-files").textContent = [...held.files].map(({ name }) => name).join(", ");
  forgetAnswers();
  show({});
  showModal(modal);
  (files ? form.querySelector("button") : pasted)?.focus();
  lookAgain(true);
}

function forgetAnswers() {
  columns.replaceChildren();
  renames.replaceChildren();
  forgetChoices();
  drawn = undefined;
}

export function openImport() {
  start(null, "");
}

/** @param {boolean} [moveOn] whether the focus then goes to the next thing to do */
function lookAgain(moveOn = false) {
  stale = true;
  shown.classList.add("stale");
  form.classList.add("reading");
  clearProblems(form);
  count();
  look(moveOn);
}

const look = settled(async (/** @type {() => boolean} */ isLatest, /** @type {boolean} */ moveOn) => {
  const isEmpty = !chooser.files?.length && !pasted.value.trim();
  const focused = document.activeElement;
  const answer = isEmpty ? { ok: true } : await post("do/look_at_import", toSend());
  if (!isLatest() || shown.querySelector("[type=text]")) return; // a new name is being typed
  stale = false;
  form.classList.remove("reading");
  show(answer);
  if (!answer.ok) showProblem(form, { ...answer, field: "" }, { focus: false });
  else if (moveOn && !isEmpty && (focused === document.activeElement || !focused?.isConnected)) nextToDo()?.focus();
}, 150);

function toSend() {
  const body = new FormData(form);
  const large = [...(chooser.files ?? [])].find(({ size }) => size > Number(chooser.dataset.largest));
  if (large) {
    body.delete("files");
    body.set("start", large.slice(0, START), large.name);
  }
  return body;
}

/** @param {{kind?: string, html?: string, columns?: string}} answer */
function show(answer) {
  form.dataset.kind = answer.kind ?? "";
  shown.classList.remove("stale");
  offerColumns(answer.columns ?? "");
  if (drawn !== (answer.html ?? "")) {
    const tick = shown.querySelector("input:focus")?.getAttribute("value");
    drawn = shown.innerHTML = answer.html ?? "";
    takeEntries(shown);
    [...shown.querySelectorAll("input")].find(({ value }) => value === tick)?.focus();
  }
  count();
}

/**
 * A column that has been explained is no longer listed, but its answer must stay. So new ones are only added.
 * @param {string} html
 */
function offerColumns(html) {
  const meanings = columns.querySelector(".meanings");
  if (!meanings) return columns.insertAdjacentHTML("afterbegin", html);
  const offered = make("div", { innerHTML: html });
  const headers = new Set([...meanings.children].map((field) => field.getAttribute("data-header")));
  const fields = [...offered.querySelectorAll("[data-header]")];
  meanings.prepend(...fields.filter((field) => !headers.has(field.getAttribute("data-header"))));
  if (offered.querySelector("[open]")) columns.querySelector("details")?.setAttribute("open", "");
}

/**
 * Each rename is a ticked chip of the form, so unticking it takes it back. An entry has at most one.
 * @param {string} entry its name in the file
 * @param {string} old
 * @param {string} name
 */
function rename(entry, old, name) {
  renames.querySelector(`[data-entry="${CSS.escape(entry)}"]`)?.remove();
  if (name && name !== old) {
    const box = make("input", { type: "checkbox", name: "rename", value: `${old}=${name}`, checked: true });
    const chip = make("label", { className: "chip" });
    chip.dataset.entry = entry;
    chip.append(box, `${old} → ${name}`);
    renames.append(chip);
  }
  lookAgain(true);
}

/**
 * @param {HTMLElement} cell
 * @param {string} entry its name in the file
 * @param {string} name as it is shown
 */
function askForName(cell, entry, name) {
  const field = make("input", { type: "text", value: name, autocomplete: "off" });
  field.ariaLabel = `New name for ${entry}`;
  field.addEventListener("keydown", (event) => {
    if (event.key === "Escape") field.value = name;
    else if (event.key !== "Enter") return;
    event.preventDefault(); // which would import, or close the dialog
    event.stopPropagation();
    /** @type {HTMLElement | null} */ (cell.querySelector("[data-rename]"))?.focus();
  });
  field.addEventListener("blur", () => {
    field.remove();
    if (field.value.trim() !== name) rename(entry, entry, field.value.trim());
    else if (stale) lookAgain();
  }, { once: true });
  cell.append(field);
  field.focus();
  field.select();
}

/** @param {string} name of the switch for the same people, or of that for new ones */
function choose(name) {
  for (const other of ["update", "as_new"]) {
    /** @type {HTMLInputElement} */ (form.elements.namedItem(other)).checked = other === name;
  }
  lookAgain(true);
}

function nextToDo() {
  const question = /** @type {HTMLElement | null} */ (shown.querySelector(".asking"));
  if (question) return question; // and not an answer, which a habitual Enter would give
  if (!byId("import-tools").hidden) return byId("import-find");
  return button.disabled ? (columns.querySelector("select") ?? shown.querySelector("a, .offer button")) : button;
}

function count() {
  const does = shown.querySelector("[data-does]")?.getAttribute("data-does");
  const { ticked, said } = tally();
  byId("import-count").textContent = said;
  button.textContent = does ?? (ticked ? `Import ${ticked.toLocaleString("en")}` : "Import");
  button.disabled = !(does || ticked);
  button.ariaDisabled = stale ? "true" : null;
}

form.addEventListener("ticked", count);
form.addEventListener("sending", (event) => {
  if (!stale) return;
  event.preventDefault();
  toastRefusal({ message: "It is still being read, so nothing was done. Look, and press again." });
});
addEventListener("news", () => modal.open && form.dataset.kind === "cast" && lookAgain());
form.addEventListener("formdata", ({ formData }) => {
  for (const key of stale ? [] : tickedKeys()) formData.append("keys", key);
});
form.addEventListener("input", (event) => {
  const control = /** @type {HTMLElement} */ (event.target);
  if (control === pasted) forgetAnswers();
  const wasPasted = event instanceof InputEvent && event.inputType === "insertFromPaste";
  if (control.matches("[name=update]:checked, [name=as_new]:checked")) choose(control.getAttribute("name") ?? "");
  else if (control.matches("[name]:not([name^=groups], [name=files])")) lookAgain(wasPasted);
});
shown.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const { answer, was, rename: name } = target.dataset;
  const entry = target.closest("tr")?.dataset.name ?? "";
  const cell = target.closest("th");
  if (answer) choose(answer);
  else if (was) rename(entry, was, entry);
  else if (name && cell) askForName(cell, entry, name);
});
chooser.addEventListener("change", () => chooser.files?.length && start(chooser.files, ""));
modal.addEventListener("close", () => {
  if (!modal.open) form.reset();
});

addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.matches("[data-import]")) chooser.click();
});
onDrop((files) => start(files, ""));

// A tablet can paste only into a field.
addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLTextAreaElement && target.matches("[data-paste]") && target.value)) return;
  start(null, target.value);
  target.value = "";
});

addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const files = event.clipboardData?.files;
  if (!(event.target instanceof Element) || isForTheField(event.target, text)) return;
  if (!text.trim() && !files?.length) return;
  event.preventDefault();
  start(text.trim() ? null : (files ?? null), text);
});

/**
 * A field of one line has no use for several.
 * @param {Element} target
 * @param {string} text
 */
function isForTheField(target, text) {
  if (target.matches("textarea")) return true;
  const isShort = text.trim().split("\n").length < LINES_OF_A_BLOCK;
  return isShort && target.matches("input:not([type=checkbox], [type=radio])");
}
