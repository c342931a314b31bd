// Presses Grab for a visitor who has just tapped it in the embed. No other site can make the embed a
// page's referrer. A reload and Back keep the referrer, and so must be told apart.
const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
if (visit && visit.type === "navigate" && document.referrer.startsWith(`${location.origin}/embed/`)) {
  /** @type {HTMLButtonElement} */ (document.querySelector(".grab form button")).click();
}
