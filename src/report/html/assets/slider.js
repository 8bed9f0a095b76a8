// Moves the threshold. Whatever depends on it lists its value at every stop in data-stops, so
// nothing is computed here: a text is replaced, and a mark in a chart is moved.
"use strict";
(() => {
  const slider = document.getElementById("threshold");
  if (!slider) return;
  const reset = document.getElementById("reset");
  const followers = [...document.querySelectorAll("[data-stops]")].map((element) => ({
    element,
    stops: element.dataset.stops.split("|"),
  }));

  function show() {
    for (const { element, stops } of followers) {
      const stop = stops[slider.valueAsNumber];
      if (element instanceof SVGElement) element.setAttribute("transform", `translate(${stop})`);
      else element.textContent = stop;
    }
    slider.setAttribute("aria-valuetext", document.getElementById("rule").textContent);
    reset.disabled = slider.value === slider.defaultValue;
  }

  slider.addEventListener("input", show);
  reset.addEventListener("click", () => {
    slider.value = slider.defaultValue;
    show();
    slider.focus();
  });
  slider.parentElement.hidden = false;
  show();
})();
