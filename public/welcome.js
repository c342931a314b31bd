// Posts a sign-in link's form, so that the customer goes straight on. It waits while a browser is
// only loading the page ahead of time, and leaves the button to someone who has come Back to it.
const post = () => /** @type {HTMLFormElement} */ (document.getElementById("welcome")).submit();
const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
if ("prerendering" in document && document.prerendering) document.addEventListener("prerenderingchange", post);
else if (!visit || visit.type !== "back_forward") post();
