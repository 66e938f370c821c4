// @ts-check
// An import's table: finding, ticking and counting. Every row is kept here, and only a page of them is drawn.

import { loosely } from "./forms.js";
import { byId } from "./morph.js";

const PAGE = 100;

/** @typedef {{row: HTMLElement, box: HTMLInputElement, name: string, words: string, status: string}} Entry */

const tools = byId("import-tools");
const find = /** @type {HTMLInputElement} */ (byId("import-find"));
const status = /** @type {HTMLSelectElement} */ (byId("import-status"));

/** @type {Entry[]} */
let entries = [];
/** @type {HTMLElement | null} */
let table = null;
let drawn = PAGE;
/** @type {Map<string, boolean>} What the GM has ticked and unticked, which outlasts reading the files again. */
const chosen = new Map();

/** @param {Entry} entry */
const identity = ({ box, name }) => `${box.value} ${name}`;
/** @param {number} number */
const figure = (number) => number.toLocaleString("en");

export function forgetChoices() {
  chosen.clear();
  find.value = "";
  status.value = "";
}

/** @param {HTMLElement} shown where the server's table has just been put, if there is one */
export function takeEntries(shown) {
  table = shown.querySelector(".entries");
  entries = [...shown.querySelectorAll("tbody tr")].map((row) => entryOf(/** @type {HTMLElement} */ (row)));
  for (const entry of entries) entry.box.checked = !entry.box.disabled && (chosen.get(identity(entry)) ?? entry.box.checked);
  tools.hidden = entries.length < 2;
  if (tools.hidden) find.value = "";
  offerStatuses();
  drawn = PAGE;
  draw();
}

/**
 * @param {HTMLElement} row
 * @returns {Entry}
 */
function entryOf(row) {
  const { name = "", words = "", status = "" } = row.dataset;
  const box = /** @type {HTMLInputElement} */ (row.querySelector("input"));
  return { row, box, name: loosely(name), words: loosely(`${row.firstElementChild?.textContent} ${words}`), status };
}

function offerStatuses() {
  const was = status.value;
  status.replaceChildren(new Option(`All (${figure(entries.length)})`, ""));
  for (const word of ["New", "Changed", "Unchanged", "Bad"]) {
    const value = word.toLowerCase();
    const { length } = entries.filter((entry) => entry.status === value);
    if (length) status.add(new Option(`${word} (${figure(length)})`, value, false, value === was));
  }
  status.add(new Option("Ticked", "ticked", false, was === "ticked"));
}

/**
 * The very name counts for most, then a numbered namesake, then its start. 0 is no match.
 * @param {Entry} entry
 * @param {string} typed
 */
function score({ name, words }, typed) {
  if (!typed || name === typed) return 5;
  if (name.replace(/ \d+$/, "") === typed) return 4;
  if (name.startsWith(typed)) return 3;
  if (name.includes(typed)) return 2;
  return typed.split(" ").every((word) => words.includes(word)) ? 1 : 0;
}

/** The best first. */
function found() {
  const typed = loosely(find.value);
  /** @param {Entry} entry Søren comes before Soren for whoever types the ø. */
  const isSpelledSo = ({ row }) => row.dataset.name?.toLowerCase() === find.value.trim().toLowerCase();
  return entries
    .filter((entry) => (status.value === "ticked" ? entry.box.checked : ["", entry.status].includes(status.value)))
    .map((entry) => ({ entry, score: score(entry, typed) + Number(isSpelledSo(entry)) }))
    .filter((match) => match.score)
    .sort((a, b) => b.score - a.score);
}

function draw() {
  if (!table) return;
  const matches = found();
  table.querySelector("tbody")?.replaceChildren(...matches.slice(0, drawn).map(({ entry }) => entry.row));
  const more = /** @type {HTMLElement} */ (table.querySelector(".more"));
  const isCutShort = matches.length > drawn;
  more.hidden = matches.length > 0 && !isCutShort;
  more.querySelector("button")?.toggleAttribute("hidden", !isCutShort);
  const said = isCutShort ? `The first ${figure(drawn)} of ${figure(matches.length)}.` : "Nobody here matches.";
  more.querySelector("small")?.replaceChildren(said);
}

/**
 * @param {Entry[]} some
 * @param {boolean} ticked
 */
function tick(some, ticked) {
  for (const entry of some.filter(({ box }) => !box.disabled)) {
    entry.box.checked = ticked;
    chosen.set(identity(entry), ticked);
  }
  tools.dispatchEvent(new Event("ticked", { bubbles: true }));
}

/** The first name that is picked from a list that came all ticked is the only one. */
function tickBestMatch() {
  const matches = found();
  const best = matches.filter((match) => match.score === matches[0]?.score && !match.entry.box.disabled);
  if (!best.length) return;
  if (!chosen.size) tick(entries, false);
  const next = best.find(({ entry }) => !entry.box.checked);
  if (next) tick([next.entry], true);
  find.value = "";
  draw();
  if (next) find.placeholder = `Ticked ${next.entry.row.dataset.name}`;
}

export function tickedKeys() {
  return entries.filter(({ box }) => box.checked).map(({ box }) => box.value);
}

/** How many characters are ticked, and that in words. It is 0 if they cannot be imported. */
export function tally() {
  /** @param {Entry[]} some */
  const characters = (some) => some.reduce((sum, { row }) => sum + Number(row.dataset.count), 0);
  const ticked = characters(entries.filter(({ box }) => box.checked));
  const bad = entries.filter((entry) => entry.status === "bad").length;
  const room = Number(table?.dataset.room);
  if (ticked > room) return { ticked: 0, said: `${figure(ticked)} ticked, and a campaign holds ${figure(room)}.` };
  const isAsking = entries.some(({ row, box }) => box.checked && "contested" in row.dataset);
  if (isAsking) return { ticked: 0, said: "First say whether they are the same people." };
  const said = `${figure(ticked)} of ${figure(characters(entries))} ticked${bad ? `; ${figure(bad)} bad` : ""}.`;
  return { ticked, said: entries.length ? said : "" };
}

const PROMPT = find?.placeholder;

tools?.addEventListener("input", () => {
  find.placeholder = PROMPT;
  drawn = PAGE;
  draw();
  table?.scrollTo(0, 0);
});

find?.addEventListener("keydown", (event) => {
  if (event.key === "ArrowDown") /** @type {HTMLElement | null | undefined} */ (table?.querySelector("input:enabled"))?.focus();
  else if (event.key === "Enter" && find.value.trim() && !event.ctrlKey && !event.metaKey) tickBestMatch();
  else return;
  event.preventDefault();
});

const form = tools?.closest("form");

form?.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const boxes = /** @type {HTMLElement[]} */ ([...(table?.querySelectorAll("[type=checkbox]:enabled") ?? [])]);
  const place = boxes.indexOf(/** @type {HTMLElement} */ (event.target));
  if (!step || place < 0) return;
  event.preventDefault();
  (place + step < 0 ? find : boxes[place + step])?.focus();
});

form?.addEventListener("change", ({ target }) => {
  const entry = entries.find(({ box }) => box === target);
  if (entry) tick([entry], entry.box.checked);
});

form?.addEventListener("click", ({ target }) => {
  const { tick: which, more } = (target instanceof HTMLElement && target.dataset) || {};
  if (which === "all") tick(found().map(({ entry }) => entry), true);
  if (which === "none") tick(entries, false);
  if (more === undefined) return;
  drawn += PAGE;
  draw();
  found()[drawn - PAGE]?.entry.box.focus();
});
