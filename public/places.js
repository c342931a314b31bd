// On the form that opens a shop, guesses the country from the browser's time zone, and has the
// currency and the zone follow the country. Without it, the server guesses from the languages.
const form = document.querySelector("form[data-countries]");
const countries = JSON.parse(form.dataset.countries);
const { country, currency, time_zone: zone, guessed } = form.elements;
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
const localZone = (place) => place.zones.find((ids) => ids.includes(here));

function follow() {
  const place = countries.find(({ code }) => code === country.value);
  if (!place) return;
  zone.options[0].after(...place.zones.map(([id]) => zone.querySelector(`[value="${id}"]`)));
  zone.value = (localZone(place) ?? place.zones[0])?.[0] ?? "";
  currency.value = place.currency;
}

// Back brings what the person had chosen, which no guess may replace.
const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
const home = countries.find(localZone);
if (home && !isBack && "fresh" in form.dataset && country.value === guessed.value) {
  country.value = home.code;
  follow();
}
country.addEventListener("change", follow);
guessed.remove();
