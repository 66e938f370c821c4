// Runs before the first paint, so that a dark room never gets a white flash.
if (localStorage.theme) document.documentElement.className = localStorage.theme;

addEventListener("click", (event) => {
  if (!event.target.closest("[data-theme]")) return;
  const now = localStorage.theme ?? (matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark");
  document.documentElement.className = localStorage.theme = now === "dark" ? "light" : "dark";
});
