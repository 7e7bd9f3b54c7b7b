// Joins the form, the text and the cards of the selected word.

import * as api from "./api.js";
import { byId, html, languageName } from "./dom.js";
import { languagesCard, voicesCard } from "./evidence.js";
import { pathsCard } from "./paths.js";
import { Reading } from "./reading.js";
import { sensesCard } from "./senses.js";
import { legend, markSelected, showWords } from "./words.js";

const EXAMPLES = {
  en: "The bank pays interest on deposits, and its bonuses are paid in stock.",
  it: "La squadra ha vinto la partita di calcio con un tiro in rete.",
  de: "Der Schlüssel steckt im Schloss der alten Tür.",
  ar: "شرب الولد الماء من العين في الجبل.",
  ja: "銀行でお金を借りて、新しい家を買った。",
};
// Long enough that holding an arrow key asks only about the word where it stops.
const SETTLE_MS = 80;

let options, reading, selected;

// Runs tasks of which only the latest counts, since answers may come back in any order.
function latest(area) {
  let turn = 0;
  return async (task) => {
    const mine = ++turn;
    const current = () => mine === turn;
    area.setAttribute("aria-busy", true);
    try {
      await task(current);
    } catch (error) {
      if (current()) report(error);
    }
    if (current()) area.setAttribute("aria-busy", false);
  };
}
const tagging = latest(byId("result"));
const explaining = latest(byId("details"));

function report(error) {
  const locked = error.status === 401;
  byId("status").textContent = "";
  byId("problem").textContent = !locked ? error.message : byId("key").value ? "That API key is wrong." : "";
  byId("unlock").hidden = !locked;
  if (locked) byId("key").focus();
}

function start() {
  return tagging(async () => {
    const answered = await api.options();
    byId("unlock").hidden = true;
    byId("problem").textContent = "";
    if (options) return;
    options = answered;
    const names = options.languages.map((code) => [languageName(code), code]).sort();
    for (const select of [byId("lang"), byId("to")]) {
      select.replaceChildren(select.options[0], ...names.map((name) => new Option(...name)));
    }
    // The service gives a text without a language its own default, and identifies none.
    if (options.lang) byId("lang").options[0].remove();
    byId("lang").value = options.lang ?? "";
    byId("method").replaceChildren(...options.methods.map((method) => new Option(method)));
    byId("legend").replaceChildren(...legend(options.confidence));
  });
}

async function tag() {
  // The options may still be on their way, or the service may have been down.
  if (!options) await start();
  if (!options) return undefined;
  return tagging(async (current) => {
    byId("problem").textContent = "";
    byId("status").textContent = "Finding senses… The first use of a language or a method takes longer.";
    const passage = { text: byId("text").value, lang: byId("lang").value || undefined };
    const choice = { method: byId("method").value, to: byId("to").value };
    let next = await Reading.of(passage, choice, options.limits.top);
    const same = reading?.first.text === next.first.text && reading.first.lang === next.first.lang;
    const placeOf = (old) => next.words.findIndex((word) => word.start === reading.words[old]?.start);
    // Pins and the selection outlive a change of method or of translation.
    const pins = same ? [...reading.pins].map(([old, synset]) => [placeOf(old), synset]) : [];
    next = await next.withPins(new Map(pins.filter(([place]) => place >= 0)));
    if (!current()) return;
    const ambiguous = next.unpinned.findIndex((word) => word.candidates.length > 1);
    selected = Math.max(same ? placeOf(selected) : ambiguous, 0);
    show(next);
  });
}

function repin(pins, focused) {
  return tagging(async (current) => {
    byId("problem").textContent = "";
    const next = await reading.withPins(pins);
    if (current()) show(next, focused);
  });
}

function show(next, focused) {
  reading = next;
  byId("empty").hidden = true;
  byId("download").hidden = false;
  byId("legend").hidden = !reading.words.length;
  byId("unpin").hidden = !reading.pins.size;
  showWords(byId("words"), reading, options.confidence, select);
  byId("status").replaceChildren(...summary());
  select(selected, focused);
}

function summary() {
  const { first, words, pins } = reading;
  if (!pins.size) {
    const count = words.filter((word) => word.synset).length;
    return [`${first.lang ? `${languageName(first.lang)}: ` : ""}${count} of ${first.words.length} words have a sense.`];
  }
  const moved = words.filter((_, place) => reading.moved(place)).length;
  const changed = `${moved} other word${moved === 1 ? "" : "s"} changed sense`;
  return [
    html("span", { class: "pinned" }, `${pins.size} pinned`),
    " ",
    moved ? html("span", { class: "moved" }, changed) : "No other word changed sense.",
  ];
}

// `focused` is the synset whose button had the focus before the cards were drawn again.
function select(place, focused) {
  selected = place;
  markSelected(byId("words"), place);
  const details = byId("details");
  const shown = reading;
  const pin = (synset, button) => {
    const pins = new Map(reading.pins);
    if (synset) pins.set(place, synset);
    else pins.delete(place);
    if (shown.first === reading.first) repin(pins, button);
  };
  return explaining(async (current) => {
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    const explanation = current() && shown.words[place] && (await shown.explain(place));
    if (!current()) return;
    details.hidden = !explanation;
    if (!explanation) return;
    const contested = explanation.candidates.length > 1;
    details.replaceChildren(
      html("div", {}, sensesCard(shown, place, explanation, pin), contested && voicesCard(explanation)),
      html("div", {}, pathsCard(explanation), contested && languagesCard(explanation, options.languages)),
    );
    [...details.querySelectorAll(".pin")].find((button) => button.dataset.synset === focused)?.focus();
  });
}

function download() {
  const url = URL.createObjectURL(new Blob([reading.jsonLines()], { type: "application/jsonl" }));
  html("a", { href: url, download: "senses.jsonl" }).click();
  // Some browsers read the blob only once the user has chosen where to save it.
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

function example([lang, text]) {
  const click = async () => {
    if (!options) await start();
    byId("text").value = text;
    byId("lang").value = lang;
    byId("tag").focus();
    tag();
  };
  return html("button", { click }, languageName(lang));
}

byId("examples").append(...Object.entries(EXAMPLES).map(example));
byId("form").onsubmit = (event) => {
  event.preventDefault();
  tag();
};
byId("form").onchange = ({ target }) => target.matches("select") && reading && byId("text").value && tag();
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
};
byId("unlock").onsubmit = (event) => {
  event.preventDefault();
  api.useKey(byId("key").value);
  start();
};
byId("unpin").onclick = () => {
  byId("download").focus();
  repin(new Map());
};
byId("download").onclick = download;
start();
