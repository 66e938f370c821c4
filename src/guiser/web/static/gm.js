// @ts-check
// The GM screen: sending its forms, staying current, and saying what happened.
// The body's `data-last-entry` is the entry of the log that the page shows. It is fetched again only for another.

import { refreshChosen } from "./chosen.js";
import { dialog, previewAgain, refreshDialog } from "./dialog.js";
import { sendForms } from "./forms.js";
import { addWhatWasReached, morphBoard } from "./grid.js";
import { hideToast, toast, toastRefusal } from "./messages.js";
import { byId, morph, morphRegions, parse } from "./morph.js";
import { busy, commandsAnswered, fieldsOf, get, ownEntries, settled, timeout } from "./requests.js";
import { refreshScene, refreshSceneAfter } from "./scene.js";
import { listen } from "./stream.js";
import { addWhatWasSeen, noteWhatIsWaiting } from "./due.js";
import "./commands.js";
import "./imports.js";
import "./keys.js";

/** @typedef {{summary: string, notes: string[], number?: number}} News */

const table = document.getElementById("table");
const shownEntry = () => Number(document.body.dataset.lastEntry);

// Staying current

let running = Promise.resolve();
/** @type {Promise<void> | undefined} */
let next;

/** One request is out at a time, and one more follows if it was asked for meanwhile. */
export function refresh() {
  next ??= running.then(() => {
    next = undefined;
    running = fetchPage().catch(reportError);
    return running;
  });
  return next;
}

/** @param {number} [entry] */
async function catchUpTo(entry) {
  await (next ?? running);
  if (entry !== shownEntry()) await refresh();
}

async function fetchPage() {
  const asking = new URLSearchParams(location.search);
  if (table) addWhatWasSeen(asking);
  addWhatWasReached(asking);
  const answer = await get(`${location.pathname}?${asking}`, { signal: timeout() });
  if (!answer.ok) return;
  const fresh = parse(answer.html);
  const before = { entry: shownEntry(), toUndo: toUndo() };
  morphRegions(fresh);
  document.body.dataset.lastEntry = fresh.body.dataset.lastEntry;
  if (toUndo() !== before.toUndo && !isAllOwnSince(before.entry)) undoHeldUntil = performance.now() + GLANCE;
  if (table) {
    morphBoard(fresh);
    Object.assign(table.dataset, fresh.getElementById("table")?.dataset);
    noteWhatIsWaiting();
  }
  refreshChosen();
  refreshDialog();
}

addEventListener("stale", refresh);

// The search and the board's folds live in the address, so that a refresh keeps them.
const search = settled(() => {
  history.replaceState(null, "", `?${fieldsOf(/** @type {HTMLFormElement} */ (byId("search")))}`);
  return refresh();
});

document.getElementById("search")?.addEventListener("input", () => search());

// Undo acts on the entry that the GM was shown, and not on one that arrived as they reached for it.

const GLANCE = 1000; // milliseconds in which nobody could have read what came
let undoHeldUntil = 0;

const toUndo = () => byId("undo").querySelector("input")?.value;

/** @param {number} entry */
function isAllOwnSince(entry) {
  for (let number = entry + 1; number <= shownEntry(); number++) if (!ownEntries.has(number)) return false;
  return true;
}

byId("undo").addEventListener("sending", (event) => {
  if (performance.now() >= undoHeldUntil) return;
  event.preventDefault();
  undoHeldUntil = 0;
  const would = byId("undo").querySelector("button")?.title;
  toastRefusal({ message: `Something has just happened, so nothing was undone.\nPress again to do this. ${would}` });
});

addEventListener("press-lost", () => toastRefusal({ message: "That changed as you pressed it, so nothing was done." }));

// Commands and news

/** @param {News} news A toast, unless the board shows the same thing in full view. */
function announce({ summary, notes, number }) {
  const card = document.querySelector(`#latest > [data-entry="${number}"]`)?.getBoundingClientRect();
  if (card && card.top > 0 && card.bottom < innerHeight && !dialog.open) hideToast();
  else toast([summary, ...notes.slice(0, 2)]);
}

sendForms(async (answer, form) => {
  const output = form.querySelector("output");
  if (answer.html && output) {
    morph(output, answer.html);
    return output.scrollIntoView();
  }
  undoHeldUntil = 0;
  if (form.matches("[data-closes]")) (form.closest("dialog") ?? dialog).close();
  const drawn = catchUpTo(answer.number);
  await Promise.all([drawn, form.id !== "scene" && refreshSceneAfter(drawn)]);
  announce(answer);
});

/** @typedef {News & {links: string, scene: string}} Pulse */

/** @type {Pulse | undefined} */
let heard;

/** @param {Pulse} news `links` changes with no entry, as when a player's link is revoked */
async function hear(news) {
  const before = heard;
  heard = news;
  // A command's news can outrun its answer, which shows the result itself.
  await commandsAnswered;
  previewAgain();
  refreshScene(news.scene);
  await (news.links === before?.links ? catchUpTo(news.number) : refresh());
  const isOwnOrEarlier = [...ownEntries].some((own) => own >= Number(news.number));
  if (before && news.number && news.number !== before.number && !isOwnOrEarlier) announce(news);
  dispatchEvent(new Event("news"));
}

listen(
  (data) => busy(hear(JSON.parse(data))),
  () => document.body.ariaBusy || location.reload(), // a restore closes the stream, and then leads to its own page
);
