// Elements are built from nodes and strings, never from markup, so that a user's text stays text.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const languages = new Intl.DisplayNames(["en"], { type: "language" });
export const languageName = (code) => (code ? languages.of(code) : "");

export const percent = (score) => (score > 0 && score < 0.005 ? "<1%" : `${Math.round(100 * score)}%`);

// The best few senses each have a colour, which marks them in every card.
export const COLOURED = 3;
export const colourOf = (rank) => `rank-${rank < COLOURED ? rank + 1 : "other"}`;
export const badge = (rank) => html("span", { class: `badge ${colourOf(rank)}` }, `${rank + 1}`);
