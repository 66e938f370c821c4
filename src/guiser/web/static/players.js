// @ts-check
// The Players page, which faces the table. It holds no player's link until the GM asks for one.

import { sendForms } from "./forms.js";
import { byId, morphRegions, parse } from "./morph.js";
import { get } from "./requests.js";
import { listen } from "./stream.js";
import "./keys.js";

const code = /** @type {HTMLDialogElement} */ (byId("code"));
const revoking = /** @type {HTMLDialogElement} */ (byId("revoking"));
const said = byId("said");

// The real address holds the GM's key, which a phone aimed at a code would catch too.
const page = location.pathname;
history.replaceState({ page }, "", "../../players");

/**
 * @param {string} player
 * @param {string} seat Marks the link that the GM means, since the name may pass to someone else.
 */
async function showCode(player, seat) {
  const answer = await get(`${page}/code?${new URLSearchParams({ seat })}`);
  if (!answer.ok) {
    said.textContent = `${player}'s code could not be fetched. Try again.`;
    return;
  }
  said.textContent = "";
  code.innerHTML = answer.html;
  code.showModal();
  closeStaleDialogs(); // it may have changed while the code was on its way
}

/**
 * @param {string} player
 * @param {string} seat
 */
function confirmRevoking(player, seat) {
  const title = /** @type {HTMLElement} */ (revoking.querySelector("h2"));
  const field = /** @type {HTMLInputElement} */ (revoking.querySelector("[name=seat]"));
  title.textContent = `Revoke ${player}'s link?`;
  title.dataset.seat = seat;
  field.value = seat;
  revoking.showModal();
}

/** A dialog about a link that was revoked, or whose player has gone or been renamed, closes. No other takes its place. */
function closeStaleDialogs() {
  for (const dialog of [code, revoking]) {
    const mark = dialog.querySelector("[data-seat]")?.getAttribute("data-seat");
    if (!document.querySelector(`#seats [data-seat="${mark}"]`)) dialog.close();
  }
}

addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  const seat = target.closest("section")?.dataset.seat ?? "";
  if (target.dataset.player) showCode(target.dataset.player, seat);
  if (target.dataset.revoke) confirmRevoking(target.dataset.revoke, seat);
  if (target.matches("[data-close]")) target.closest("dialog")?.close();
});

code.addEventListener("close", () => {
  if (!code.open) code.replaceChildren();
});

sendForms((/** @type {{summary: string}} */ answer) => {
  revoking.close();
  said.textContent = answer.summary;
});

const seats = byId("seats");

/** @param {string} html */
function showSeats(html) {
  if (seats.hidden) said.textContent = "";
  seats.hidden = false;
  morphRegions(parse(html));
  closeStaleDialogs();
}

/** A reload would put the GM's key in the address bar, in front of the table. */
function waitForCampaign() {
  seats.hidden = true;
  code.close();
  revoking.close();
  said.textContent = "This page's link opens nothing just now. It tries again by itself.";
}

listen(showSeats, waitForCampaign, page, `${page}/events`);
