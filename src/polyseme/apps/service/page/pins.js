// A pin is a label on a span of the text. It remembers the text around it, so that it finds its word after edits.
// Offsets here are JavaScript's own, in UTF-16 units.

const AROUND = 40;
const ENOUGH = 12;

export const NO_SENSE = "none";
export const A_NAME = "name";

export const pinOn = (text, start, end, label) => ({
  start,
  end,
  label,
  word: text.slice(start, end),
  before: text.slice(Math.max(start - AROUND, 0), start),
  after: text.slice(end, end + AROUND),
});

function shared(a, b, fromEnd) {
  const at = (text, count) => text[fromEnd ? text.length - 1 - count : count];
  let count = 0;
  while (count < Math.min(a.length, b.length) && at(a, count) === at(b, count)) count++;
  return count;
}

// In characters: those that are the same next to the word, and those of the longer words on either side of it.
function likeness(one, other) {
  const wordsOf = ({ before, after }) => `${before} ${after}`.match(/\p{L}{4,}/gu) ?? [];
  const theirs = new Set(wordsOf(other));
  const common = wordsOf(one).filter((word) => theirs.has(word));
  return shared(one.before, other.before, true) + shared(one.after, other.after, false) + common.join("").length;
}

// Pins whose words are gone are kept as `loose`, and come back with them.
export function replaced(pins, old, text) {
  const placed = new Map();
  const loose = [];
  const tail = old.length - shared(old, text, true);
  const inWord = (pair) => /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{2}$/u.test(pair);
  for (const pin of pins) {
    const expected = pin.start + (pin.start >= tail ? text.length - old.length : 0);
    const least = Math.min(ENOUGH, Math.ceil((pin.before.length + pin.after.length) / 3));
    let best;
    for (let at = text.indexOf(pin.word); at >= 0; at = text.indexOf(pin.word, at + 1)) {
      const found = pinOn(text, at, at + pin.word.length, pin.label);
      const grown = inWord(found.before.slice(-1) + pin.word[0]) || inWord(pin.word.at(-1) + found.after.slice(0, 1));
      const alike = likeness(found, pin);
      const fit = alike - Math.abs(at - expected) / (text.length + old.length + 1) / 2;
      if (!placed.has(at) && !grown && alike >= least && !(best?.fit >= fit)) best = { found, fit };
    }
    if (best) placed.set(best.found.start, best.found);
    else loose.push(pin);
  }
  return { placed: [...placed.values()], loose };
}
