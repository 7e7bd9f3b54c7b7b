// A text's paragraphs with their senses. Only a paragraph whose pins have changed is tagged again.

import * as api from "./api.js";
import { offsets, paragraphsOf } from "./work.js";

// Of a longer paragraph, only so much on each side of a word is sent for its evidence.
const REACH = 700;

class Paragraph {
  constructor({ text, start }) {
    Object.assign(this, { text, start }, offsets(text));
  }

  // `from` and `to` are a word's offsets in the whole text.
  wordsOf(record) {
    const at = (point) => this.start + this.units(point);
    return record.words
      .filter((word) => word.candidates.length || ["name", "pinned", "unknown word"].includes(word.source))
      .map((word) => ({ ...word, lang: word.lang ?? record.lang, from: at(word.start), to: at(word.end), paragraph: this }));
  }

  targets(pins, first = 0, last = this.text.length) {
    const point = (unit) => this.points(unit - this.start) - this.points(first);
    return pins
      .filter((pin) => this.start + first <= pin.start && pin.end <= this.start + last)
      .sort((a, b) => a.start - b.start)
      .map((pin) => ({ start: point(pin.start), end: point(pin.end), synset: pin.label }));
  }

  // Naming its language would force that on a sentence in another.
  get lang() {
    return this.plain.words.some((word) => word.lang) ? undefined : (this.plain.lang ?? undefined);
  }

  show(record, pinned) {
    Object.assign(this, { record, pinned, words: this.wordsOf(record) });
  }
}

export class Reading {
  static async of(text, lang, choice, top, signal) {
    const paragraphs = paragraphsOf(text).map((found) => new Paragraph(found));
    const passages = paragraphs.map(({ text }, place) => ({ id: place + 1, text, lang }));
    (await api.tag(passages, choice, top, signal)).forEach((record, place) => {
      const paragraph = paragraphs[place];
      paragraph.plain = record;
      paragraph.show(record, "[]");
      paragraph.unpinned = new Map(paragraph.words.map((word) => [word.from, word]));
    });
    return Object.assign(new Reading(), { text, paragraphs, choice, top });
  }

  get words() {
    return this.paragraphs.flatMap((paragraph) => paragraph.words);
  }

  // Returns the paragraphs that have changed.
  async follow(pins, signal) {
    const wanted = this.paragraphs.map((paragraph) => ({ paragraph, targets: paragraph.targets(pins) }));
    const stale = wanted.filter(({ paragraph, targets }) => JSON.stringify(targets) !== paragraph.pinned);
    const asked = stale.filter(({ targets }) => targets.length);
    const passages = asked.map(({ paragraph: { plain, text, lang }, targets }) => ({
      id: plain.id,
      text,
      lang,
      targets,
      all_words: true,
    }));
    const records = passages.length ? await api.tag(passages, this.choice, this.top, signal) : [];
    signal.throwIfAborted();
    for (const each of stale) each.paragraph.show(records[asked.indexOf(each)] ?? each.paragraph.plain, JSON.stringify(each.targets));
    return stale.map(({ paragraph }) => paragraph);
  }

  // The word as it was with no pins. A pinned word has no other candidates of its own.
  static unpinned(word) {
    const before = word.paragraph.unpinned.get(word.from);
    return before?.to === word.to ? before : undefined;
  }

  static moved(word) {
    return word.source !== "pinned" && word.synset !== Reading.unpinned(word)?.synset;
  }

  // Without the word's own pin, which would leave it no other sense to compare.
  explain(word, pins, signal) {
    const { paragraph } = word;
    const { text, start, points, units } = paragraph;
    const long = text.length > 4 * REACH;
    const first = long ? units(Math.max(word.start - REACH, 0)) : 0;
    const last = long ? (units(word.end + REACH) ?? text.length) : text.length;
    const others = pins.filter((pin) => pin.end <= word.from || word.to <= pin.start);
    const passage = {
      text: text.slice(first, last),
      lang: long ? word.lang : paragraph.lang,
      targets: paragraph.targets(others, first, last),
      all_words: true,
    };
    const span = { start: points(word.from - start) - points(first), end: points(word.to - start) - points(first) };
    return api.explain(passage, this.choice, span, signal);
  }

  // What `polyseme tag` writes, and `polyseme learn` reads: the only targets are the user's pins.
  jsonLines(pins) {
    const line = (paragraph) => ({ ...paragraph.record, targets: paragraph.targets(pins), all_words: true });
    const without = (name, value) => (name === "candidates" ? undefined : value);
    return this.paragraphs.map((paragraph) => `${JSON.stringify(line(paragraph), without)}\n`).join("");
  }
}
