// One text with its senses, and the senses that the user has pinned in it.

import * as api from "./api.js";

const only = (values) => (new Set(values).size === 1 ? values[0] : undefined);

export class Reading {
  static async of(passage, choice, top) {
    return new Reading(await api.tag(passage, choice, top), choice);
  }

  constructor(first, choice) {
    this.first = first;
    this.choice = choice;
    // With no pins. A word is known by its place in this list.
    this.unpinned = first.words.filter((word) => word.candidates.length);
    this.words = this.unpinned;
    this.pins = new Map();
    this.record = first;
  }

  passage(pins) {
    const { text, lang } = this.first;
    if (!pins.size) return { text, lang };
    // Only targets are returned, so every word is one. What was known of it keeps its candidates the same.
    const targets = this.unpinned.map(({ start, end, candidates }, place) => ({
      start,
      end,
      lemma: only(candidates.map((each) => each.lemma)),
      pos: only(candidates.map((each) => each.pos)),
      synset: pins.get(place),
    }));
    return { text, lang, targets };
  }

  // A new reading, so that a slow or failed request leaves this one as it is.
  async withPins(pins) {
    const next = new Reading(this.first, this.choice);
    if (pins.size) {
      next.pins = pins;
      next.record = await api.tag(this.passage(pins), this.choice, 0);
      next.words = next.record.words.map((word, place) => ({ ...word, spans: this.unpinned[place].spans }));
    }
    return next;
  }

  // Without the word's own pin, which would leave it no other sense to compare.
  explain(place) {
    const others = new Map([...this.pins].filter(([pinned]) => pinned !== place));
    return api.explain(this.passage(others), this.choice, this.words[place]);
  }

  moved(place) {
    return !this.pins.has(place) && this.words[place].synset !== this.unpinned[place].synset;
  }

  // What `polyseme tag` writes. The pins are in its targets, so tagging it again gives the same senses.
  jsonLines() {
    return `${JSON.stringify(this.record, (name, value) => (name === "candidates" ? undefined : value))}\n`;
  }
}
