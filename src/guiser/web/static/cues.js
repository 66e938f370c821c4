// @ts-check
// Pointing to a roll or a new message that is out of sight.

import { byId } from "./morph.js";

const rollCue = byId("roll-cue");
const messageCue = byId("message-cue");
const spoken = byId("spoken");

// What a player did themselves is no news to them.
const NEWS = "#notices li:not(.asked, .rolled, .offered)";
// Enough of something to notice it, in pixels.
const GLIMPSE = 40;

// The last message seen is kept for the tab, since a phone may reload a page that it put to sleep.
const MEMORY = `seen ${location.pathname}`;
let seen = Number(sessionStorage.getItem(MEMORY) ?? numberOf(document.querySelector("#notices li")));
let announced = seen;

/** @param {Element | null | undefined} message */
function numberOf(message) {
  return Number(message?.getAttribute("data-number") ?? 0);
}

/** The newest is first. */
function unseen() {
  return [...document.querySelectorAll(NEWS)].filter((message) => numberOf(message) > seen);
}

/**
 * Which way to scroll to it, if it is out of sight. An open keyboard counts as covering it.
 *
 * @param {Element} element
 */
function wayTo(element) {
  const box = element.getBoundingClientRect();
  const top = visualViewport?.offsetTop ?? 0;
  const bottom = top + (visualViewport?.height ?? innerHeight);
  const glimpse = Math.min(GLIMPSE, box.height) - 1;
  if (box.bottom - glimpse < top) return "up";
  if (box.top + glimpse > bottom) return "down";
  return undefined;
}

function hiddenRoll() {
  return [...document.querySelectorAll("#offers button")].find(wayTo);
}

/**
 * @param {HTMLElement} cue
 * @param {Element | undefined} target
 */
function point(cue, target) {
  const way = target && wayTo(target);
  cue.hidden = !way;
  cue.dataset.way = way ?? "";
}

function look() {
  const [newest] = unseen();
  if (newest && !wayTo(newest)) seen = numberOf(newest);
  sessionStorage.setItem(MEMORY, String(seen));
  const news = unseen();
  messageCue.textContent = news.length === 1 ? "A new message" : `${news.length} new messages`;
  point(messageCue, news[0]);
  point(rollCue, hiddenRoll());
}

/** To be called whenever the page has changed. */
export function showCues() {
  // For a screen reader. It is emptied by the next change, which may have taken those words back.
  const arrived = unseen().filter((message) => numberOf(message) > announced);
  spoken.textContent = arrived.map((message) => message.textContent).join(" ");
  announced = Math.max(announced, numberOf(arrived[0]));
  look();
}

rollCue.addEventListener("click", () => hiddenRoll()?.closest(".offer")?.scrollIntoView());
messageCue.addEventListener("click", () => unseen()[0]?.scrollIntoView());

addEventListener("scroll", look);
visualViewport?.addEventListener("resize", look);
visualViewport?.addEventListener("scroll", look);
new ResizeObserver(look).observe(document.body);
