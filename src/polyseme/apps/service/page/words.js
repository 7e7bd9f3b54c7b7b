// The text, with each word underlined by its score. It is one tab stop, and the keys move within it.

import { html, percent } from "./dom.js";
import { Reading } from "./reading.js";

export class WordsView {
  #blocks = new Map();
  #words = new WeakMap();
  #nodes = new WeakMap();
  #marked = [];

  constructor(box, more, select) {
    Object.assign(this, { box, more });
    box.onclick = ({ target }) => this.#words.has(target) && select(this.#words.get(target));
    box.onkeydown = (event) => {
      const word = this.#destination(event);
      if (!word) return;
      event.preventDefault();
      select(word, true);
    };
    box.onscroll = () => this.#showMore();
    new ResizeObserver(() => this.#showMore()).observe(box);
  }

  show(reading, confidence, work) {
    Object.assign(this, { reading, confidence, work });
    this.#blocks = new Map((reading?.paragraphs ?? []).map((each) => [each, html("p", { class: "polyseme-text", dir: "auto" })]));
    this.box.replaceChildren();
    for (const block of this.#blocks.values()) this.box.append(block);
    this.redraw(this.#blocks.keys());
  }

  redraw(paragraphs) {
    for (const paragraph of paragraphs) this.#draw(paragraph);
    this.#showMore();
  }

  markPin(word) {
    for (const node of this.#nodes.get(word)) node.classList.toggle("pinned", Boolean(this.work.pinAt(word)));
  }

  markSelected(word, focus) {
    for (const node of this.#marked) Object.assign(node, { ariaPressed: false, tabIndex: -1 });
    this.#marked = this.#nodes.get(word) ?? [];
    for (const node of this.#marked) node.ariaPressed = true;
    if (this.#marked.length) this.#marked[0].tabIndex = 0;
    if (focus) this.#marked[0]?.focus();
  }

  #draw(paragraph) {
    const { text, units, words, record } = paragraph;
    const parts = words
      .flatMap((word) => (word.spans ?? [[word.start, word.end]]).map((span) => [...span.map(units), word]))
      .sort((a, b) => a[0] - b[0]);
    for (const word of words) this.#nodes.set(word, []);
    const nodes = document.createDocumentFragment();
    let position = 0;
    for (const [start, end, word] of parts) {
      if (start < position) continue;
      const node = this.#node(word, text.slice(start, end));
      this.#words.set(node, word);
      this.#nodes.get(word).push(node);
      nodes.append(text.slice(position, start), node);
      position = end;
    }
    nodes.append(text.slice(position));
    const block = this.#blocks.get(paragraph);
    block.lang = record.lang ?? "";
    block.replaceChildren(nodes);
  }

  #node(word, text) {
    const kind = word.synset && Object.keys(this.confidence).find((name) => word.score >= this.confidence[name]);
    const state = this.work.pinAt(word) ? "pinned" : Reading.moved(word) ? "moved" : "";
    const attributes = {
      role: "button",
      tabindex: -1,
      "aria-pressed": false,
      "data-gloss": this.#nodes.get(word).length ? undefined : word.translations?.[0],
      title: word.synset ? `${percent(word.score)}: ${word.definition}` : word.source,
      class: `word ${kind ? `polyseme-${kind}` : "plain"} ${state}`,
    };
    return html("span", attributes, text);
  }

  #showMore() {
    const { scrollHeight, scrollTop, clientHeight } = this.box;
    this.more.hidden = scrollHeight - clientHeight < 8;
    this.more.style.visibility = scrollHeight - scrollTop - clientHeight < 8 ? "hidden" : "";
  }

  #destination(event) {
    const { target, key } = event;
    if (!this.#words.has(target) || event.altKey || event.ctrlKey || event.metaKey) return undefined;
    const { words } = this.reading;
    const place = words.indexOf(this.#words.get(target));
    const screen = this.box.clientHeight * 0.85;
    const distance = { ArrowDown: 1, ArrowUp: -1, PageDown: screen, PageUp: -screen }[key];
    if (distance) return this.#onOtherLine(words, place, target.getClientRects()[0], distance);
    const right = target.matches(":dir(rtl)") ? -1 : 1;
    const step = { ArrowRight: right, ArrowLeft: -right, Enter: 0, " ": 0, Home: -Infinity, End: Infinity }[key];
    return step === undefined ? undefined : words[Math.min(Math.max(place + step, 0), words.length - 1)];
  }

  // The word nearest sideways, on the first line that is at least `distance` away.
  #onOtherLine(words, place, from, distance) {
    const step = Math.sign(distance);
    const least = Math.max(Math.abs(distance), from.height / 2);
    let best;
    for (let at = place + step; words[at]; at += step) {
      const box = this.#nodes.get(words[at])[0]?.getClientRects()[0];
      if (!box || step * (box.top - from.top) < least) continue;
      if (best && Math.abs(box.top - best.top) > from.height / 2) break;
      const aside = Math.abs(box.left + box.right - from.left - from.right);
      if (!best || aside < best.aside) best = { word: words[at], top: box.top, aside };
    }
    return best?.word ?? (Math.abs(distance) > 1 ? words.at(step > 0 ? -1 : 0) : words[place]);
  }
}

export function legend(confidence) {
  const keys = Object.entries(confidence).map(([kind, least]) =>
    html("span", { class: `polyseme-${kind}` }, least ? `from ${percent(least)}` : "lower"),
  );
  return [...keys, html("span", { class: "hint" }, "Arrows move. N: next least sure. 1 to 9 pin a sense, 0 no sense.")];
}
