// @ts-check
// The buttons that bring a campaign back: on an alert, on a page that was refused, and among a refusal's hints.

import { problemNote } from "./messages.js";
import { post } from "./requests.js";

/** @type {(action: string, values: string, beside: Element | null) => Promise<void>} */
async function send(action, values, beside) {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  const answer = await post(`campaigns/${action}`, new URLSearchParams(values));
  if (answer.next) return location.assign(answer.next);
  document.body.ariaBusy = null;
  if (answer.ok) {
    dispatchEvent(new Event("stale")); // a fetch of the page that is on its way would bring the alert back
    return beside?.closest("#alerts")?.replaceChildren();
  }
  beside?.parentElement?.querySelector(":scope > .problem")?.remove();
  beside?.after(problemNote(answer.message));
}

addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.dataset.restore) send("recover", button.dataset.restore, button);
  if (button?.matches("#alerts [data-dismiss]")) send("dismiss", "", button);
});

// Before the listener that would look for a form of that name.
addEventListener(
  "hint",
  (event) => {
    const { command, values } = /** @type {CustomEvent} */ (event).detail;
    if (command !== "restore") return;
    event.stopImmediatePropagation();
    send("recover", values, document.activeElement);
  },
  { capture: true },
);
