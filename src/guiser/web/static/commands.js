// @ts-check
// Opening a command's form, filled in: from a button, a refusal's hint, or the palette that finds any by typing.

import { inHand } from "./chosen.js";
import { openDialog, showModal } from "./dialog.js";
import { fill } from "./forms.js";
import { openImport } from "./imports.js";
import { hideToast } from "./messages.js";
import { byId } from "./morph.js";

/**
 * @param {string} command
 * @param {string} values as a query string
 */
const openCommand = (command, values) => (command === "import_cast" ? openImport() : openDialog(`form/${command}?${values}`));

/**
 * The same command again, with a hint's values.
 * @param {HTMLFormElement} form
 * @param {string} values
 * @returns {unknown}
 */
function tryAgain(form, values) {
  const [name = ""] = new URLSearchParams(values).keys();
  const control = form.querySelector(`[name="${CSS.escape(name)}"]:not([type=hidden])`);
  if (form.isConnected && control instanceof HTMLElement) {
    fill(form, values);
    control.dispatchEvent(new Event("input", { bubbles: true }));
    return control.focus();
  }
  const sent = new URLSearchParams();
  for (const [field, held] of new FormData(form)) {
    if (typeof held === "string" && held && field !== name) sent.append(field, held);
  }
  return openDialog(`form/${form.getAttribute("action")?.split("/").at(-1)}?${sent}&${values}`);
}

addEventListener("click", ({ target }) => {
  const { command, values = "" } = (target instanceof Element && target.closest("button")?.dataset) || {};
  if (command) openCommand(command, values);
});

addEventListener("hint", (event) => {
  const { command, values, form } = /** @type {CustomEvent} */ (event).detail;
  hideToast();
  if (command) openCommand(command, values);
  else tryAgain(form, values);
});

// The palette

const palette = /** @type {HTMLDialogElement} */ (byId("palette"));
const box = /** @type {HTMLInputElement} */ (palette.querySelector("input"));
const options = /** @type {HTMLElement[]} */ ([...palette.querySelectorAll("[role=option]")]);

/** @type {HTMLElement[]} */
let found = [];
let place = 0;

/**
 * A name counts for most, then what else a GM might call it, and then its help. 0 is no match.
 * @param {HTMLElement} option
 * @param {string} typed
 */
function score({ dataset, children: [title, about] }, typed) {
  const names = `${title.textContent}, ${dataset.names ?? ""}`.toLowerCase().split(", ").filter(Boolean);
  const others = `${dataset.knownAs}`.split(", ");
  const starts = (/** @type {string} */ name) => name.startsWith(typed);
  const has = (/** @type {string} */ text) => typed.split(" ").every((word) => text.toLowerCase().includes(word));
  if (names.includes(typed)) return 6;
  if (others.includes(typed)) return 5;
  if (names.some(starts)) return 4;
  if (others.some(starts)) return 3;
  if (has(`${names} ${others}`)) return 2;
  return has(`${names} ${others} ${dataset.words ?? about.textContent}`) ? 1 : 0;
}

function search() {
  const typed = box.value.trim().toLowerCase();
  found = options.filter((option) => score(option, typed)).sort((a, b) => score(b, typed) - score(a, typed));
  byId("found").replaceChildren(...found);
  palette.querySelector("p")?.toggleAttribute("hidden", found.length > 0);
  point(0);
}

/** @param {number} to */
function point(to) {
  place = (to + found.length) % found.length;
  for (const option of found) option.ariaSelected = `${option === found[place]}`;
  box.setAttribute("aria-activedescendant", found[place]?.id ?? "");
  found[place]?.scrollIntoView({ block: "nearest" });
}

function open() {
  showModal(palette);
  box.value = "";
  search();
}

/** @param {Element} option One that is no command, such as a link, does its own work. */
function run(option) {
  palette.close();
  box.blur(); // or it may take the next key, though it is hidden
  if (!(option instanceof HTMLButtonElement && option.value)) return;
  openCommand(option.value, inHand(`${option.dataset.takes}`.split(" ")));
}

palette.addEventListener("input", search);
palette.addEventListener("click", ({ target }) => {
  const option = target instanceof Element && target.closest("[role=option]");
  if (option) run(option);
});
palette.addEventListener("keydown", (event) => {
  if (event.key === "ArrowDown") point(place + 1);
  else if (event.key === "ArrowUp") point(place - 1);
  else if (event.key === "Enter" && found[place]) found[place].click();
  else if (event.key === "Escape") palette.close();
  else return;
  event.preventDefault();
});

addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() !== "k" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  open();
});
addEventListener("click", ({ target }) => target instanceof Element && target.closest("[data-palette]") && open());
