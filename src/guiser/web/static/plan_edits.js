// @ts-check
// Keeping the cards and the saved plan in step. Requests go one at a time, each naming the revision that it changes.

import { clearProblems } from "./messages.js";
import { byId, controlsIn, markSaved, morph } from "./morph.js";
import { KINDS, offerWhatApplies, showMistake, written } from "./plan_cards.js";
import { busy, get, postCommand, settled } from "./requests.js";

/** @typedef {{did: string, sitting: string}} Edit */

const { plan = "", revision = "" } = byId("planner").dataset;
export const shown = { plan, revision };

let drawn = ""; // the server's HTML for the cards, as last seen
/** @type {Edit | null} */
let unsaved = null;
let outdated = false; // the unsaved edit was made to a plan that has since changed
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;
/** @type {Promise<unknown> | null} A change that the server is making to the plan. */
let changing = null;

/**
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const done = queue.then(work);
  queue = done.then(sayIfSaved).catch(reportError);
  return busy(done);
}

/** It says nothing until something has been edited. */
function sayIfSaved() {
  const status = document.getElementById("saving");
  if (status?.textContent && isSaved()) status.textContent = "Saved";
}

export const isSaved = () => !unsaved && !waiting && !changing;

const hasFailed = () => !byId("unsaved").hidden;

/**
 * @param {string} what
 * @param {Record<string, string>} [query]
 */
export const ask = (what, query) => get(`planner/${what}?${new URLSearchParams({ plan: shown.plan, ...query })}`);

/**
 * @param {string} what
 * @param {(string | Blob)[][]} fields
 * @returns {Promise<any>}
 */
export function send(what, fields = []) {
  const body = new FormData();
  for (const [name, value] of [["plan", shown.plan], ...fields]) body.append(`${name}`, value);
  return postCommand(`planner/${what}`, body);
}

/**
 * Note that the cards have been edited. Edits with one sitting are one entry of the log.
 * @param {Edit} edit
 */
export function edited(edit) {
  unsaved = edit;
  byId("saving").textContent = "Saving…";
  saveSoon();
}

const saveSoon = settled(() => save(), 350);

/**
 * Send what is unsaved, after anything that is on its way.
 * @returns {Promise<any>} the server's answer, if it took the edit
 */
export function save() {
  if (changing) return changing.then(save); // the cards must first show what the server changed
  const edit = outdated ? null : unsaved;
  if (!edit) return inTurn(async () => null);
  const cards = written();
  unsaved = null;
  waiting++;
  return inTurn(async () => {
    const answer = await send("save", [...Object.entries(edit), ["revision", shown.revision], ...cards]);
    waiting--;
    if (!answer.ok) return refused(edit, answer);
    byId("unsaved").hidden = true;
    dispatchEvent(new Event("stale")); // Undo names this entry, whose words may have changed
    accept(answer);
    return answer;
  });
}

/**
 * @param {Edit} edit
 * @param {any} answer
 */
function refused(edit, answer) {
  unsaved ??= edit;
  outdated = answer.field === "revision";
  const [said, retry] = byId("unsaved").children;
  const why = answer.lost ? "Guiser did not answer." : answer.problem;
  said.textContent = `Your last change is not saved. ${outdated ? "The plan was changed elsewhere meanwhile." : why}`;
  retry.textContent = outdated ? "Keep my version" : "Try again";
  byId("unsaved").hidden = false;
  byId("saving").textContent = "Not saved";
  clearProblems(byId("plan"));
  showMistake({ ...answer, message: answer.problem });
  return null;
}

/** @param {{revision: string, html: string}} answer */
function accept(answer) {
  shown.revision = answer.revision;
  drawn = answer.html;
  dispatchEvent(new Event("plan-changed"));
}

/** @param {Element | null} [except] */
function markCardsSaved(except) {
  for (const cards of KINDS.map(byId)) {
    for (const control of controlsIn(cards)) if (control !== except && control.name) markSaved(control);
    for (const added of cards.querySelectorAll("[data-added]:not(.problem, .lacking)")) added.removeAttribute("data-added");
  }
}

/**
 * Show the server's cards. Whatever has been edited since they were marked as saved stays.
 * @param {{revision: string, html: string}} answer
 */
function draw(answer) {
  morph(byId("plan"), answer.html);
  offerWhatApplies();
  accept(answer);
}

/**
 * Have the server change the plan, once the cards are saved. The GM can go on editing meanwhile.
 * @param {string} what
 * @param {string[][]} fields
 * @returns {Promise<any>}
 */
export function change(what, fields = []) {
  if (changing) return changing.then(() => change(what, fields));
  save();
  markCardsSaved(document.activeElement?.matches("input") ? document.activeElement : null);
  const changed = inTurn(async () => {
    const answer = hasFailed() ? { ok: false, message: "Your last change must be saved first." } : await send(what, fields);
    changing = null;
    if (answer.html) draw(answer);
    return answer;
  });
  changing = changed;
  return changed;
}

/** Show what has changed elsewhere. An unsaved edit is left alone, and its save will find the conflict. */
export function catchUp() {
  return inTurn(async () => {
    const answer = isSaved() && (await ask("cards"));
    if (!answer.ok || !isSaved()) return;
    if (answer.gone) return location.replace("planner");
    if (answer.html === drawn) return accept(answer);
    // If only names or the cast have changed, the field in hand is not tidied under the GM's fingers.
    markCardsSaved(answer.revision === shown.revision ? document.activeElement : null);
    draw(answer);
  });
}

export async function keepMine() {
  if (outdated && unsaved) {
    shown.revision = (await ask("revision")).revision ?? shown.revision;
    unsaved = { did: "Kept this window's version", sitting: "" };
    outdated = false;
  }
  return save();
}

export function takeSaved() {
  unsaved = null;
  outdated = false;
  drawn = "";
  markCardsSaved();
  byId("unsaved").hidden = true;
  return catchUp();
}
