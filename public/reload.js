// Reloads a page that its wasm should have kept up to date, if the wasm has not started by then.
// The browsers that need this are old, so it is a classic script in old syntax.
(function (settings) {
  var due = Date.now() + Number(settings.seconds) * 1000;
  // One long timer would stop while a phone sleeps, and would overflow after 24 days.
  var timer = setInterval(function () {
    if (Date.now() < due) return;
    clearInterval(timer);
    if (!("hydrated" in document.documentElement.dataset)) location.replace(String(settings.path));
  }, 200);
})(/** @type {HTMLScriptElement} */ (document.currentScript).dataset);
