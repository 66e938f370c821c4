// @ts-check
// Asking the server, and saying when the page has nothing left to do: its body then has `data-idle`.

const PATIENCE = 15_000; // milliseconds
export const NO_ANSWER = { ok: false, lost: true, message: "Guiser did not answer. Try again: it will not count twice." };

let tasks = 0;

/**
 * The page is not idle until this is done.
 * @template T
 * @param {Promise<T>} work
 */
export function busy(work) {
  function finish() {
    tasks -= 1;
    document.body.toggleAttribute("data-idle", tasks === 0);
  }
  // Whoever awaits the work may start more, so they go first.
  const finishSoon = () => setTimeout(finish);
  tasks += 1;
  document.body.removeAttribute("data-idle");
  work.then(finishSoon, finishSoon);
  return work;
}

busy(new Promise((resolve) => addEventListener("DOMContentLoaded", resolve)));

/**
 * Only the latest of a run of calls goes ahead, and `isLatest` says whether it still is.
 * @template {unknown[]} Arguments
 * @param {(isLatest: () => boolean, ...rest: Arguments) => unknown} work
 * @returns {(...rest: Arguments) => void}
 */
export function settled(work, delay = 120) {
  let calls = 0;
  return (...rest) => {
    calls += 1;
    const mine = calls;
    const isLatest = () => mine === calls;
    busy(new Promise((resolve) => setTimeout(resolve, delay)).then(() => isLatest() && work(isLatest, ...rest)));
  };
}

/**
 * As `AbortSignal.timeout`, which phones lack before iOS 16.
 * @param {number} milliseconds
 */
export function timeout(milliseconds = PATIENCE) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}

/**
 * The answer's JSON, or else `{html}`, with `ok` added. With no answer, it is a refusal that has `lost`.
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function answerTo(url, options) {
  try {
    const response = await fetch(url, options);
    const isPage = response.headers.get("Content-Type")?.startsWith("text/html");
    return { ...(isPage ? { html: await response.text() } : await response.json()), ok: response.ok };
  } catch {
    return NO_ANSWER;
  }
}

/** @type {typeof answerTo} */
export const get = (url, options) => busy(answerTo(url, options));

/** @type {(url: string, body: BodyInit, options?: RequestInit) => Promise<any>} */
export const post = (url, body, options) => get(url, { method: "POST", body, ...options });

/** @param {HTMLFormElement} form one with no files */
export const fieldsOf = (form) => new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, `${value}`]));

/** The entries of the log that this page's own commands made. */
export const ownEntries = new Set();

/** @type {Promise<unknown>} Done once each command that this page has sent is answered. */
export let commandsAnswered = Promise.resolve();

/** @type {typeof post} */
export function postCommand(url, body, options) {
  const answer = post(url, body, { signal: timeout(), ...options });
  const noted = answer.then(({ number }) => ownEntries.add(number));
  commandsAnswered = commandsAnswered.then(() => noted);
  return answer;
}
