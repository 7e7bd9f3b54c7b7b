// Joins the form, the text and the cards of the selected word.

import * as api from "./api.js";
import { byId, html, languageName } from "./dom.js";
import { evidenceCards } from "./evidence.js";
import { NO_SENSE } from "./pins.js";
import { Reading } from "./reading.js";
import { meaningsOf, sensesCard } from "./senses.js";
import { WordsView, legend } from "./words.js";
import { Work } from "./work.js";

const EXAMPLES = {
  en: "The bank pays interest on deposits, and its bonuses are paid in stock.",
  it: "La squadra ha vinto la partita di calcio con un tiro in rete.",
  de: "Der Schlüssel steckt im Schloss der alten Tür.",
  ar: "شرب الولد الماء من العين في الجبل.",
  ja: "銀行でお金を借りて、新しい家を買った。",
};
// Long enough that holding an arrow key asks only about the word or the method where it stops.
const SETTLE_MS = 120;
const CHOICE_MS = 500;
const FIELDS = ["text", "lang", "method", "to"];

let work = Work.restored();
let options, reading, selected, choosing, langOfExample;
let tagging = new AbortController();
let explaining = new AbortController();
const visited = new Set();
const view = new WordsView(byId("words"), byId("more"), select);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function report(error) {
  const locked = error.status === 401;
  byId("status").textContent = "";
  byId("problem").textContent = locked ? "" : error.message;
  byId("refused").textContent = locked && byId("key").value ? "That key is wrong." : "";
  byId("unlock").hidden = !locked;
  if (locked) byId("key").focus();
}

async function start() {
  const answered = await api.options();
  byId("unlock").hidden = true;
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
  for (const id of FIELDS.slice(1)) {
    if ([...byId(id).options].some((option) => option.value === work.form[id])) byId(id).value = work.form[id];
  }
}

function keep() {
  for (const id of options ? FIELDS : ["text"]) work.form[id] = byId(id).value;
  work.form.glosses = byId("glosses").checked;
  if (!work.save()) byId("problem").textContent = "This browser won't keep your work. Download it before you leave.";
}

// Brings the result in line with the work. A later call takes over from an earlier one, and what is wanted is all
// in `work` and the form, so nothing that was asked for is lost.
async function update() {
  tagging.abort();
  const { signal } = (tagging = new AbortController());
  byId("result").ariaBusy = true;
  try {
    // The options may still be on their way, or the service may have been down.
    if (!options) await start();
    byId("problem").textContent = "";
    const [lang, method, to] = FIELDS.slice(1).map((id) => byId(id).value);
    const settings = [lang, method, to].join();
    if (reading?.text !== work.text || reading.settings !== settings) {
      byId("status").textContent = "Finding senses… The first use of a language or a method takes longer.";
      const next = await Reading.of(work.text, lang || undefined, { method, to }, options.limits.top, signal);
      await next.follow(work.pins, signal);
      if (reading?.text !== next.text) selected = undefined;
      reading = Object.assign(next, { settings });
      visited.clear();
      show(() => view.show(reading, options.confidence, work));
    } else {
      const changed = await reading.follow(work.pins, signal);
      show(() => view.redraw(changed));
    }
  } catch (error) {
    if (!signal.aborted) report(error);
  }
  if (!signal.aborted) byId("result").ariaBusy = false;
}

function tag() {
  clearTimeout(choosing);
  work.setText(byId("text").value);
  keep();
  return update();
}

function show(draw) {
  const focused = byId("words").contains(document.activeElement);
  draw();
  const words = reading?.words ?? [];
  byId("empty").hidden = Boolean(reading);
  for (const id of ["download", "next", "legend"]) byId(id).hidden = !words.length;
  byId("status").replaceChildren(...(reading ? summary(words) : []));
  const same = selected && words.find((word) => word.from < selected.to && selected.from < word.to);
  select(same ?? words.find((word) => word.candidates.length > 1) ?? words[0], focused, true);
}

function summary(words) {
  const { pins, loose } = work;
  byId("unpin").hidden = !pins.length && !loose.length;
  const waiting = loose.length ? ` Not in this text: ${plural(loose.length, "pin")}, kept in case the words come back.` : "";
  if (!pins.length) {
    const lang = reading.paragraphs[0]?.record.lang;
    const all = reading.paragraphs.reduce((sum, { record }) => sum + record.words.length, 0);
    const count = words.filter((word) => word.synset).length;
    return [`${lang ? `${languageName(lang)}: ` : ""}${count} of ${all} words have a sense.${waiting}`];
  }
  const moved = words.filter((word) => Reading.moved(word) && !work.pinAt(word)).length;
  return [
    html("span", { class: "pinned" }, `${pins.length} pinned`),
    " ",
    moved ? html("span", { class: "moved" }, `${plural(moved, "other word")} changed sense`) : "No other word changed sense.",
    waiting,
  ];
}

// The senses came with the text, so they are shown at once. `quietly` is for a word that the user didn't choose.
function select(word, focus, quietly) {
  selected = word;
  view.markSelected(word, focus);
  explaining.abort();
  const { signal } = (explaining = new AbortController());
  const details = byId("details");
  details.hidden = !word;
  if (!word || !quietly) byId("peek").hidden = !word;
  if (!word) return;
  const { choice } = reading;
  const button = details.contains(document.activeElement) && document.activeElement.dataset.label;
  const explain = () => pause(SETTLE_MS).then(() => reading.explain(word, work.pins, signal));
  const senses = meaningsOf(word).map(([best]) => best);
  details.replaceChildren(
    html("div", {}, sensesCard(word, work.pinAt(word)?.label, choice.to, pin)),
    html("div", {}, evidenceCards(explain, senses, choice.method, options.languages)),
  );
  [...details.querySelectorAll(".pin")].find((each) => each.dataset.label === button)?.focus();
  byId("peek").replaceChildren(
    html("b", {}, html("bdi", {}, word.lemma), word.translations?.length && [" → ", html("bdi", {}, word.translations.join(", "))]),
    " ",
    word.definition ?? word.source,
  );
}

// Pinning a label again takes it off.
function pin(label) {
  // The words on show are those of an earlier text.
  if (!label || reading.text !== work.text) return;
  work.setPin(selected, work.pinAt(selected)?.label === label ? undefined : label);
  keep();
  view.markPin(selected);
  select(selected, false, true);
  update();
}

function nextLeastSure() {
  const open = reading.words.filter((word) => word.synset && word.candidates.length > 1 && !work.pinAt(word));
  if (open.every((word) => visited.has(word.from))) visited.clear();
  const sureness = (word) => word.meaning_score + word.score / 100;
  const [word] = open.filter((each) => !visited.has(each.from)).sort((a, b) => sureness(a) - sureness(b));
  if (!word) return;
  visited.add(word.from);
  select(word, true);
}

function download() {
  const url = URL.createObjectURL(new Blob([reading.jsonLines(work.pins)], { type: "application/jsonl" }));
  html("a", { href: url, download: "senses.jsonl" }).click();
  // Some browsers read the blob only once the user has chosen where to save it.
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

const mayDiscard = () => !(work.pins.length + work.loose.length) || confirm("Discard your pins? Download them first to keep them.");

function replaceWork(next) {
  tagging.abort();
  [work, reading] = [next, undefined];
  byId("text").value = work.text;
  byId("problem").textContent = "";
  byId("unpin").hidden = true;
  byId("result").ariaBusy = false;
  show(() => view.show());
  keep();
}

async function open({ target }) {
  const [file] = target.files;
  try {
    const opened = Work.fromDownload(await file.text());
    if (mayDiscard()) {
      replaceWork(opened);
      update();
    }
  } catch {
    report(new Error(`${file.name} is not JSON Lines with a text on each line, as Download saves it.`));
  }
  target.value = "";
}

function example([lang, text]) {
  const click = async () => {
    if (!options) await start().catch(report);
    byId("text").value = text;
    byId("lang").value = langOfExample = options?.lang ? lang : "";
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
byId("form").onchange = ({ target }) => {
  if (target.id === "lang") langOfExample = undefined;
  if (target.id === "glosses" && target.checked && !byId("to").value) {
    byId("to").value = reading?.paragraphs[0]?.record.lang === "en" ? "es" : "en";
  }
  byId("words").classList.toggle("glossed", byId("glosses").checked);
  keep();
  clearTimeout(choosing);
  if (target.matches("select, #glosses") && work.text && byId("text").value) choosing = setTimeout(tag, CHOICE_MS);
};
byId("text").oninput = () => {
  if (langOfExample) byId("lang").value = options.lang;
  langOfExample = undefined;
  keep();
};
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
};
document.onkeydown = ({ key, target, altKey, ctrlKey, metaKey }) => {
  if (!selected || altKey || ctrlKey || metaKey || target.matches("input, textarea, select")) return;
  if (key.toLowerCase() === "n") nextLeastSure();
  if (/^\d$/.test(key)) pin(key === "0" ? NO_SENSE : meaningsOf(selected)[key - 1]?.[0].synset);
};
const resume = () => start().then(() => work.text && update(), report);
byId("unlock").onsubmit = (event) => {
  event.preventDefault();
  api.useKey(byId("key").value);
  resume();
};
byId("unpin").onclick = () => {
  if (work.pins.length + work.loose.length > 1 && !mayDiscard()) return;
  byId("download").focus();
  Object.assign(work, { pins: [], loose: [] });
  keep();
  update();
};
byId("clear").onclick = () => mayDiscard() && replaceWork(new Work());
byId("open").onclick = () => byId("file").click();
byId("file").onchange = open;
byId("next").onclick = nextLeastSure;
byId("download").onclick = download;
byId("peek").onclick = () => {
  byId("peek").hidden = true;
  byId("senses").scrollIntoView();
};
byId("text").value = work.form.text ?? "";
byId("glosses").checked = Boolean(work.form.glosses);
byId("words").classList.toggle("glossed", byId("glosses").checked);
resume();
