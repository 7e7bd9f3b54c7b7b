// A word's senses, best first, each with its names in other languages and a button that pins it.

import * as api from "./api.js";
import { badge, colourOf, html, languageName, percent } from "./dom.js";

const SHOWN = 4;
const LEMMAS = 3;
// Shown when no language to translate into is chosen.
const SAMPLE = ["fr", "de", "es", "it"];

export function sensesCard(reading, place, explanation, pin) {
  const word = reading.words[place];
  const { lang } = reading.first;
  const { to } = reading.choice;
  const item = (candidate, rank) => {
    const pinned = reading.pins.get(place) === candidate.synset;
    const button = {
      class: "pin",
      "data-synset": candidate.synset,
      "aria-pressed": pinned,
      "aria-label": `Pin sense ${rank + 1}`,
      click: () => pin(pinned ? undefined : candidate.synset, candidate.synset),
    };
    return html(
      "li",
      { class: `sense ${colourOf(rank)} ${candidate.synset === word.synset ? "chosen" : ""}` },
      badge(rank),
      html("div", {}, ...description(candidate, lang, to)),
      html(
        "div",
        { class: "verdict" },
        html("b", {}, percent(candidate.score)),
        html("meter", { value: candidate.score, "aria-hidden": true }),
        html("button", button, pinned ? "Pinned" : "Pin"),
      ),
    );
  };

  const { candidates } = explanation;
  const shown = Math.max(SHOWN, candidates.findIndex((each) => each.synset === word.synset) + 1);
  const list = html("ol", { class: "senses" }, candidates.slice(0, shown).map(item));
  const showRest = ({ target }) => {
    list.append(...candidates.slice(shown).map((candidate, at) => item(candidate, shown + at)));
    list.children[shown].querySelector("button").focus();
    target.remove();
  };
  return html(
    "section",
    { class: "card", id: "senses" },
    html(
      "div",
      { class: "heading" },
      html("h2", {}, "Senses of ", html("bdi", { class: "lemma", lang }, word.lemma)),
      html("span", { class: "note" }, word.synset ? `decided by: ${word.source}` : `none chosen: ${word.source}`),
    ),
    word.translations &&
      html(
        "p",
        { id: "translations" },
        `${languageName(to)}, in this context: `,
        html("bdi", { lang: to }, word.translations.slice(0, 5).join(", ") || "no translation"),
      ),
    reading.moved(place) && html("p", { class: "note" }, `Before the pins: ${reading.unpinned[place].definition}`),
    list,
    candidates.length > shown && html("button", { click: showRest }, `Show all ${candidates.length} senses`),
  );
}

function description({ synset, pos, definition, guessed }, lang, to) {
  const names = html("p", { class: "names" });
  const codes = new Set([lang, "en", ...(to ? [to] : SAMPLE)]);
  api.synset(synset).then(
    ({ lemmas }) =>
      names.append(
        ...[...codes]
          .filter((code) => lemmas[code])
          .map((code) =>
            html(
              "span",
              {},
              html("abbr", { title: languageName(code) }, code),
              html("bdi", { lang: code }, lemmas[code].slice(0, LEMMAS).join(", ")),
            ),
          ),
      ),
    (error) => names.append(error.message),
  );
  const facts = [pos.toLowerCase(), synset, guessed && "guessed: no source lists it for this word"];
  return [
    html("p", { class: "definition", dir: "auto" }, definition),
    names,
    html("p", { class: "note" }, facts.filter(Boolean).join(" · ")),
  ];
}
