// The evidence for a word's best senses, in cards that stay folded until they are asked for.

import { COLOURED, badge, colourOf, html, languageName } from "./dom.js";
import { pathsDrawing } from "./paths.js";

const LANGUAGES = 6;
const LEMMAS = 3;
const VOICES = {
  context: "how well the sense fits the words around it, by the neural model",
  examples: "how like this use is to the dictionary's sentences for the sense",
  frequency: "how common the sense is",
  languages: "how many languages have a word for it",
  word: "its sources, its part of speech and the word's form",
  guess: "the doubt about a sense that no source lists",
  pagerank: "how near it is to the other words' senses in the lexicon",
  links: "its direct links to the other words' senses",
  lesk: "the words that its definition shares with theirs",
};
const CARDS = { voices: ["Voices", voices], paths: ["Paths", paths], languages: ["Languages", languages] };
const unfolded = new Set();

// `explain` is called once, when the first card is unfolded. `senses` are those that the Senses card numbers.
export function evidenceCards(explain, senses, method, mainLanguages) {
  let explained;
  return Object.entries(CARDS).map(([id, [title, content]]) => {
    const body = html("div", { class: "evidence" });
    const card = html("details", { class: "card", id }, html("summary", {}, html("h2", {}, title)), body);
    card.ontoggle = async () => {
      if (!card.isConnected) return;
      if (card.open) unfolded.add(id);
      else unfolded.delete(id);
      if (!card.open || body.hasChildNodes()) return;
      body.append(note("Working it out…"));
      try {
        const found = await (explained ??= explain());
        const listed = senses.filter(({ synset }) => found?.candidates.some((each) => each.synset === synset));
        const parts = listed.length ? content(found, senses, method, mainLanguages) : [note("This word has no senses to compare.")];
        body.replaceChildren(...parts.filter(Boolean));
      } catch (error) {
        body.replaceChildren(html("p", { class: "problem" }, error.message));
      }
    };
    card.open = unfolded.has(id);
    return card;
  });
}

const note = (text) => html("p", { class: "note" }, text);
const aside = (measure, method) =>
  measure !== method && note(`This is what the method ${measure} sees. It didn't decide here: ${method} did.`);

function voices(found, senses, method) {
  const best = senses.slice(0, COLOURED);
  const rows = Object.entries(found.voices).map(([voice, added]) => [
    [voice, " ", html("span", { class: "note" }, VOICES[voice])],
    best.map((each) => added[each.synset] ?? 0),
  ]);
  if (!rows.length) return [note(`The method ${method} has only one kind of evidence, so there are no voices to weigh.`)];
  const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
  return [
    note("Each kind of evidence speaks for a sense (+) or against it (−). The sense with the highest sum wins."),
    table("Voice", best, rows, signed),
  ];
}

function paths(found, senses, method) {
  const own = found.paths.filter(({ nodes }) => senses.some((sense) => sense.synset === nodes[0].id));
  return [
    aside(found.measure, method),
    note(
      own.length
        ? "Chains of related concepts, from each sense to the other words of the sentence. Shorter ones count more."
        : "No short chain of related concepts joins this word's best senses to the other words of its sentence.",
    ),
    own.length > 0 && html("div", { class: "drawing", tabindex: 0 }, pathsDrawing(own, senses)),
  ];
}

function languages({ lscore, measure }, senses, method, main) {
  const best = senses.slice(0, COLOURED);
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  // As in the method, a translation shares its weight out among its senses.
  const votes = (terms) =>
    best.map(({ synset }) =>
      sum(terms.map(({ weight, scores }) => (weight * (scores[synset] ?? 0)) / (sum(Object.values(scores)) || 1))),
    );
  const byLanguage = new Map();
  for (const term of lscore) byLanguage.set(term.lang, [...(byLanguage.get(term.lang) ?? []), term]);
  const rows = [...byLanguage]
    .map(([lang, terms]) => ({ lang, terms: terms.filter((term) => best.some((each) => each.synset in term.scores)) }))
    .filter(({ terms }) => terms.length)
    .map((row) => ({ ...row, order: [row.lang === lscore[0].lang, main.includes(row.lang), Math.max(...votes(row.terms))] }))
    .sort(({ order: a }, { order: b }) => b[0] - a[0] || b[1] - a[1] || b[2] - a[2])
    .map(({ lang, terms }) => {
      const lemmas = terms.slice(0, LEMMAS).map((term) => term.lemma);
      return [[languageName(lang), " ", html("bdi", { class: "note", lang }, lemmas.join(", "))], votes(terms)];
    });
  const total = [[html("b", {}, "All languages")], votes(lscore)];
  const fixed = (value) => (value ? value.toFixed(1) : "–");
  const short = table("Language", best, [total, ...rows.slice(0, LANGUAGES)], fixed);
  const showAll = ({ target }) => {
    const whole = table("Language", best, [total, ...rows], fixed);
    short.replaceWith(whole);
    whole.focus();
    target.remove();
  };
  return [
    aside(measure, method),
    note("Each translation of the word votes for those of its senses that are best connected to the sentence."),
    short,
    rows.length > LANGUAGES && html("button", { click: showAll }, `Show all ${rows.length} languages`),
  ];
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
