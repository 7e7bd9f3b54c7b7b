// A word's meanings, best first, each with an example, its names in other languages and a button that pins it.

import * as api from "./api.js";
import { badge, colourOf, html, languageName, percent } from "./dom.js";
import { A_NAME, NO_SENSE } from "./pins.js";
import { Reading } from "./reading.js";

const SHOWN = 4;
const LEMMAS = 3;
// Shown when no language to translate into is chosen.
const SAMPLE = ["fr", "de", "es", "it"];

// Near-identical senses share a meaning. The best of each is numbered first, and the digits pin by these numbers.
export function meaningsOf(word) {
  const groups = new Map();
  for (const sense of ((word.source === "pinned" || !word.synset ? Reading.unpinned(word) : word) ?? word).candidates) {
    groups.set(sense.meaning, [...(groups.get(sense.meaning) ?? []), sense]);
  }
  return [...groups.values()];
}

export function sensesCard(word, label, to, pin) {
  const chosen = label ?? word.synset;
  const button = (value, name, text) => {
    const pinned = label === value;
    const attributes = { class: "pin", "data-label": value, "aria-pressed": pinned, "aria-label": name };
    return html("button", { ...attributes, click: () => pin(value) }, text ?? (pinned ? "Pinned" : "Pin"));
  };
  const row = (sense, score, rank, mark, ...more) =>
    html(
      "li",
      { class: `sense ${colourOf(rank)} ${sense.synset === chosen ? "chosen" : ""}` },
      mark,
      html("div", {}, ...description(sense, word.lang, to), more),
      html(
        "div",
        { class: "verdict" },
        html("b", {}, percent(score)),
        html("meter", { value: score, "aria-hidden": true }),
        button(sense.synset, `Pin: ${sense.definition}`),
      ),
    );
  const item = ([first, ...others], rank) => {
    const list = html("ol", { class: "senses" });
    const fill = () => list.replaceChildren(...others.map((sense) => row(sense, sense.score, rank, html("span"))));
    const summary = html("summary", {}, `${others.length} closely related sense${others.length > 1 ? "s" : ""}`);
    const related = html("details", { class: "related" }, summary, list);
    related.open = others.some((sense) => sense.synset === chosen);
    if (related.open) fill();
    else related.addEventListener("toggle", fill, { once: true });
    const total = others.reduce((sum, sense) => sum + sense.score, first.score);
    return row(first, total, rank, badge(rank), others.length > 0 && related);
  };

  const meanings = meaningsOf(word);
  const shown = Math.max(SHOWN, meanings.findIndex((senses) => senses.some((each) => each.synset === chosen)) + 1);
  const list = html("ol", { class: "senses" }, meanings.slice(0, shown).map(item));
  const showRest = ({ target }) => {
    list.append(...meanings.slice(shown).map((senses, at) => item(senses, shown + at)));
    list.children[shown].querySelector(".verdict button").focus();
    target.remove();
  };
  const before = Reading.moved(word) && Reading.unpinned(word)?.definition;
  return html(
    "section",
    { class: "card", id: "senses" },
    html(
      "div",
      { class: "heading" },
      html("h2", {}, "Senses of ", html("bdi", { class: "lemma", lang: word.lang }, word.lemma)),
      html("span", { class: "note" }, word.synset ? `decided by: ${word.source}` : `none chosen: ${word.source}`),
    ),
    word.translations &&
      html(
        "p",
        { id: "translations" },
        `${languageName(to)}, in this context: `,
        html("bdi", { lang: to }, word.translations.slice(0, 5).join(", ") || "no translation"),
      ),
    before && html("p", { class: "note" }, `Before the pins: ${before}`),
    list,
    html(
      "div",
      { class: "heading others" },
      meanings.length > shown && html("button", { click: showRest }, `Show all ${meanings.length} meanings`),
      button(NO_SENSE, "Pin: none of these senses", "None of these"),
      button(A_NAME, "Pin: a name", "A name"),
    ),
  );
}

function description({ synset, lemma, pos, definition, guessed }, lang, to) {
  const example = html("p", { class: "example", dir: "auto" });
  const names = html("p", { class: "names" });
  const codes = new Set([lang, "en", ...(to ? [to] : SAMPLE)]);
  const name = (code, lemmas) =>
    html(
      "span",
      {},
      html("abbr", { title: languageName(code) }, code),
      html("bdi", { lang: code }, lemmas.slice(0, LEMMAS).join(", ")),
    );
  const own = guessed ? undefined : api.word(lemma, lang).catch(() => undefined);
  Promise.all([api.synset(synset), own]).then(
    ([{ lemmas, examples, written_examples: english }, found]) => {
      const written = found?.senses?.find((sense) => sense.synset === synset)?.written_examples[0];
      example.append(written ?? examples[0] ?? english[0] ?? "");
      if (written || !examples.length) example.title = "Model-written";
      names.append(...[...codes].filter((code) => lemmas[code]).map((code) => name(code, lemmas[code])));
    },
    (error) => names.append(error.message),
  );
  const facts = [pos.toLowerCase(), synset, guessed && "guessed: no source lists it for this word"];
  return [
    html("p", { class: "definition", dir: "auto" }, definition),
    example,
    names,
    html("p", { class: "note" }, facts.filter(Boolean).join(" · ")),
  ];
}
