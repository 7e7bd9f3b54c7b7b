// Two tables, each with a column for each of the best senses: the voices, and the languages.

import { COLOURED, badge, colourOf, html, languageName } from "./dom.js";

const LANGUAGES = 6;
const LEMMAS = 3;

export function voicesCard({ voices, candidates }) {
  const best = candidates.slice(0, COLOURED);
  const rows = Object.entries(voices).map(([voice, added]) => [[voice], best.map((each) => added[each.synset])]);
  const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
  const note = "What each voice adds to a sense's log-odds, against the word's mean.";
  return rows.length > 0 && card("voices", "Voices", note, table("Voice", best, rows, signed));
}

export function languagesCard({ lscore, measure, candidates }, main) {
  const best = candidates.slice(0, COLOURED);
  const byLanguage = new Map();
  for (const term of lscore) byLanguage.set(term.lang, [...(byLanguage.get(term.lang) ?? []), term]);
  const rows = [...byLanguage]
    .map(([lang, terms]) => ({
      lang,
      terms: terms.filter((term) => best.some((each) => each.synset in term.scores)),
      sums: best.map(({ synset }) => terms.reduce((sum, term) => sum + term.weight * (term.scores[synset] ?? 0), 0)),
    }))
    .filter(({ terms }) => terms.length)
    .map((row) => ({ ...row, order: [row.lang === lscore[0].lang, main.includes(row.lang), Math.max(...row.sums)] }))
    .sort(({ order: a }, { order: b }) => b[0] - a[0] || b[1] - a[1] || b[2] - a[2])
    .map(({ lang, terms, sums }) => {
      const lemmas = terms.slice(0, LEMMAS).map((term) => term.lemma);
      return [[languageName(lang), " ", html("bdi", { class: "note", lang }, lemmas.join(", "))], sums];
    });
  const fixed = (value) => (value ? value.toFixed(1) : "–");
  const short = table("Language", best, rows.slice(0, LANGUAGES), fixed);
  const showAll = ({ target }) => {
    const whole = table("Language", best, rows, fixed);
    short.replaceWith(whole);
    whole.focus();
    target.remove();
  };
  return card(
    "languages",
    "Languages",
    `Each sense's ${measure}, weighted and summed over the word's translations that can mean it.`,
    short,
    rows.length > LANGUAGES && html("button", { click: showAll }, `Show all ${rows.length} languages`),
  );
}

function card(id, title, note, ...content) {
  return html("section", { class: "card", id }, html("h2", {}, title), html("p", { class: "note" }, note), content);
}

function table(name, senses, rows, format) {
  const largest = Math.max(...rows.flatMap(([, values]) => values.map(Math.abs)), 1e-9);
  const cell = (value, rank) => {
    const node = html("td", { class: value < 0 ? "rank-other" : colourOf(rank) }, format(value));
    node.style.setProperty("--share", `${(100 * Math.abs(value)) / largest}%`);
    return node;
  };
  const columns = senses.map(({ definition }, rank) => html("th", { scope: "col", title: definition }, badge(rank)));
  const line = ([label, values]) => html("tr", {}, html("th", { scope: "row" }, label), values.map(cell));
  return html(
    "table",
    { tabindex: -1 },
    html("thead", {}, html("tr", {}, html("th", { scope: "col" }, name), columns)),
    html("tbody", {}, rows.map(line)),
  );
}
