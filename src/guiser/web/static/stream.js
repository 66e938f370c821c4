// @ts-check
// Following a page's event stream, through sleep, dead connections and restarts.

import { byId } from "./morph.js";
import { answerTo, busy, timeout } from "./requests.js";

// In milliseconds. The server's heartbeat comes twice within SILENCE.
const SILENCE = 10_000;
const FIRST_WORD = 5_000;
const RETRY = 2_000;
const GLANCE = 2_000;

/**
 * Each connection starts with the whole truth, so a gap loses nothing.
 *
 * @param {(data: string) => void} onNews
 * @param {() => void} onClosed Called when the link opens nothing. It is tried again, as it may come back.
 * @param {string} page
 * @param {string} events
 * @returns {() => void} Starts afresh, for when the connection may have died without a word.
 */
export function listen(onNews, onClosed = () => {}, page = "./", events = "events") {
  const offline = byId("offline");
  /** @type {EventSource | undefined} */
  let source;
  let watchdog = 0;
  /** The page is not idle until it has heard from a new connection. */
  let stopWaiting = () => {};

  /** @param {number} patience */
  function expectWithin(patience) {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      offline.hidden = false;
      connect();
    }, patience);
  }

  function heard() {
    offline.hidden = true;
    expectWithin(SILENCE);
  }

  function stop() {
    clearTimeout(watchdog);
    source?.close();
    stopWaiting();
  }

  function closed() {
    stop();
    expectWithin(RETRY);
    onClosed();
  }

  async function failed() {
    offline.hidden = false;
    if (source?.readyState !== EventSource.CLOSED) return;
    // The server said no, rather than nothing: the link may have been revoked while we were away.
    expectWithin(RETRY);
    const answer = await fetch(page, { signal: timeout(RETRY) }).catch(() => null);
    if (answer?.status === 404) onClosed();
  }

  function connect() {
    stop();
    // A browser allows a site only six connections, so a tab that nobody is looking at holds none.
    if (document.hidden) return;
    source = new EventSource(events);
    expectWithin(FIRST_WORD);
    busy(new Promise((resolve) => {
      stopWaiting = () => resolve(null);
    }));
    source.addEventListener("message", (event) => {
      heard();
      stopWaiting();
      onNews(event.data);
    });
    source.addEventListener("beat", heard);
    source.addEventListener("closed", closed);
    source.addEventListener("error", failed);
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("pagehide", stop);
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
  return connect;
}

/**
 * Call back on any news, and when a plan leaves the revision that is shown.
 * A run of edits to one card is one entry of the log, so only the first of them is news.
 * @param {{plan: string, revision: string}} shown
 * @param {() => void} onChange
 */
export function watchPlan(shown, onChange) {
  async function glance() {
    const answer = shown.plan && !document.hidden && (await answerTo(`planner/revision?plan=${shown.plan}`));
    if (answer.ok && answer.revision !== shown.revision) onChange();
    setTimeout(glance, GLANCE);
  }
  addEventListener("news", () => onChange());
  setTimeout(glance, GLANCE);
}
