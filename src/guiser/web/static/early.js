// What cannot wait for the modules to load.

// The theme, so that a dark room never gets a white flash.
if (localStorage.theme) document.documentElement.className = localStorage.theme;

addEventListener("click", (event) => {
  if (!event.target.closest("[data-theme]")) return;
  const now = localStorage.theme ?? (matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark");
  document.documentElement.className = localStorage.theme = now === "dark" ? "light" : "dark";
});

// A form sent in the page's first moment waits for its handler, rather than navigating away with what was typed.
const loading = new AbortController();
addEventListener("DOMContentLoaded", () => loading.abort());
addEventListener(
  "submit",
  (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    addEventListener("DOMContentLoaded", () => event.target.requestSubmit(event.submitter));
  },
  { signal: loading.signal },
);
