// The user's work: a text, its settings and its pins. The browser keeps it, and a download holds it too.

import { pinOn, replaced } from "./pins.js";

const KEY = `polyseme ${location.pathname}`;

// As `polyseme tag` cuts plain text, so that both give the same senses.
export const paragraphsOf = (text) =>
  [...text.matchAll(/^[^\S\n]*\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*/gm)].map((found) => ({ text: found[0], start: found.index }));

// The service counts code points, and JavaScript's strings count UTF-16 units.
export function offsets(text) {
  if (!/[\u{10000}-\u{10ffff}]/u.test(text)) return { units: (point) => point, points: (unit) => unit };
  const units = [0];
  for (const letter of text) units.push(units.at(-1) + letter.length);
  return { units: (point) => units[point], points: (unit) => units.indexOf(unit) };
}

export class Work {
  text = "";
  pins = [];
  loose = [];
  // What is in the form, which may not have been tagged yet.
  form = {};

  static restored() {
    try {
      return Object.assign(new Work(), JSON.parse(localStorage.getItem(KEY)));
    } catch {
      return new Work();
    }
  }

  static fromDownload(content) {
    const work = new Work();
    const spans = [];
    for (const line of content.split("\n").filter((each) => each.trim())) {
      const { text, targets } = JSON.parse(line);
      if (typeof text !== "string") throw new TypeError("no text");
      if (work.text) work.text += "\n\n";
      // A text area has only line feeds.
      const plain = (part) => part.replace(/\r\n?/g, "\n");
      const { units } = offsets(text);
      const at = (point) => work.text.length + plain(text.slice(0, units(point))).length;
      spans.push(...(targets ?? []).filter((each) => each.synset).map((each) => [at(each.start), at(each.end), each.synset]));
      work.text += plain(text);
    }
    work.pins = spans.filter(([start, end]) => start < end).map((span) => pinOn(work.text, ...span));
    return work;
  }

  // False if the browser won't keep it.
  save() {
    try {
      if (this.form.text || this.pins.length || this.loose.length) localStorage.setItem(KEY, JSON.stringify(this));
      else localStorage.removeItem(KEY);
      return true;
    } catch {
      return false;
    }
  }

  setText(text) {
    if (text === this.text) return;
    const { placed, loose } = replaced([...this.pins, ...this.loose], this.text, text);
    Object.assign(this, { text, pins: placed, loose });
  }

  pinAt({ from, to }) {
    return this.pins.find((pin) => pin.start < to && from < pin.end);
  }

  // Without a label, it unpins.
  setPin(word, label) {
    const old = this.pinAt(word);
    this.pins = this.pins.filter((pin) => pin !== old);
    if (label) this.pins.push(pinOn(this.text, word.from, word.to, label));
  }
}
