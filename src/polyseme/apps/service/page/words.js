// The text, with each word underlined by its score. It is one tab stop, and the arrow keys move within it.

import { html, percent } from "./dom.js";

export function showWords(box, reading, confidence, select) {
  // The service counts code points, and JavaScript's strings count UTF-16 units.
  const letters = Array.from(reading.first.text);
  const slice = (start, end) => letters.slice(start, end).join("");
  const parts = reading.words
    .flatMap((word, place) => (word.spans ?? [[word.start, word.end]]).map(([start, end]) => ({ start, end, place })))
    .sort((a, b) => a.start - b.start);
  const nodes = document.createDocumentFragment();
  let position = 0;
  for (const { start, end, place } of parts) {
    if (start < position) continue;
    const word = reading.words[place];
    const kind = Object.keys(confidence).find((name) => (word.score ?? 0) >= confidence[name]);
    const state = reading.pins.has(place) ? "pinned" : reading.moved(place) ? "moved" : "";
    const title = word.synset ? `${percent(word.score)}: ${word.definition}` : word.source;
    const attributes = { role: "button", tabindex: -1, "data-place": place, title };
    nodes.append(
      slice(position, start),
      html("span", { ...attributes, class: `word polyseme-${kind} ${state}` }, slice(start, end)),
    );
    position = end;
  }
  nodes.append(slice(position));
  box.replaceChildren(nodes);
  box.lang = reading.first.lang ?? "";
  box.onclick = ({ target }) => target.dataset.place && select(Number(target.dataset.place));
  box.onkeydown = (event) => {
    const place = destination(event, reading.words.length);
    if (place === undefined) return;
    event.preventDefault();
    select(place);
    box.querySelector(".word[tabindex='0']")?.focus();
  };
}

function destination(event, count) {
  if (!event.target.dataset.place || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  const place = Number(event.target.dataset.place);
  const right = event.target.matches(":dir(rtl)") ? -1 : 1;
  const steps = { ArrowRight: right, ArrowLeft: -right, ArrowDown: 1, ArrowUp: -1, Enter: 0, " ": 0 };
  const step = { ...steps, Home: -count, End: count }[event.key];
  return step === undefined ? undefined : Math.min(Math.max(place + step, 0), count - 1);
}

export function markSelected(box, place) {
  let first = true;
  for (const node of box.querySelectorAll(".word")) {
    const selected = Number(node.dataset.place) === place;
    node.setAttribute("aria-pressed", selected);
    node.tabIndex = selected && first ? 0 : -1;
    if (selected) first = false;
  }
}

export function legend(confidence) {
  const keys = Object.entries(confidence).map(([kind, least]) =>
    html("span", { class: `polyseme-${kind}` }, least ? `from ${percent(least)}` : "lower"),
  );
  return [...keys, html("span", { class: "hint" }, "Select a word, or move with the arrow keys.")];
}
