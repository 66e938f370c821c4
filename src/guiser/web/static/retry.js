// @ts-check
// A link that opens nothing may come back: the server may only have been started in the wrong folder.

import { timeout } from "./requests.js";

const PAUSE = 2_000;

async function retry() {
  if (document.hidden) return;
  const answer = await fetch(location.href, { signal: timeout(PAUSE * 5) }).catch(() => null);
  if (answer?.ok) location.reload();
}

async function keepTrying() {
  await retry();
  setTimeout(keepTrying, PAUSE);
}

setTimeout(keepTrying, PAUSE);
// Said only now, since the server may have gone again before this script arrived.
document.getElementById("retrying")?.removeAttribute("hidden");

const back = document.getElementById("go-back");
if (back && history.length > 1) {
  back.hidden = false;
  back.onclick = () => history.back();
}
