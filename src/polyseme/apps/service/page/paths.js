// The paths from a word's senses, on the left, through the lexicon to senses of its context, on the right.

import { colourOf, svg } from "./dom.js";

const ROW = 31;
const HEIGHT = 24;
const GAP = 44;
const LONGEST = 18;
const FONT = "12px system-ui, sans-serif";

const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: FONT });

export function pathsDrawing(paths, candidates) {
  const { columns, edges } = layers(paths, candidates);
  const height = ROW * Math.max(...columns.map((column) => column.length));
  let x = 1;
  for (const column of columns) {
    const width = Math.max(...column.map((node) => ruler.measureText(node.label).width)) + 20;
    column.forEach((node, row) => Object.assign(node, { x, width, y: ((row + 0.5) * height) / column.length }));
    x += width + GAP;
  }
  const width = x - GAP + 1;
  const told = paths.map(({ nodes, context }) => `${nodes.map((node) => node.lemma).join(", ")}: reaches ${context}`);
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": told.join(". ") },
    edges.map(curve),
    columns.flat().filter((node) => node.kind).map(box),
  );
  // It shrinks to fit a phone, but only while it stays legible; after that it scrolls.
  Object.assign(picture.style, { font: FONT, maxWidth: `${1.15 * width}px`, minWidth: `${0.68 * width}px` });
  return picture;
}

// Columns of nodes. A path shorter than the longest keeps a blank place in each column that it skips, so that
// its line never passes behind another node. The paths come sense by sense, which keeps crossings few.
function layers(paths, candidates) {
  const depth = Math.max(...paths.map((path) => path.nodes.length));
  const columns = Array.from({ length: depth }, () => new Map());
  const edges = [];
  const place = (column, key, fields) => {
    if (!columns[column].has(key)) columns[column].set(key, { label: "", ...fields });
    return columns[column].get(key);
  };
  for (const { nodes, weight, context } of paths) {
    const rank = candidates.findIndex((candidate) => candidate.synset === nodes[0].id);
    const last = nodes.at(-1);
    const stops = columns.map((_, column) => {
      if (column === depth - 1) {
        return place(column, context, { kind: "context", label: short(context), ends: new Set() });
      }
      if (column >= nodes.length - 1) return place(column, `${rank} ${context}`, {});
      const { id, lemma } = nodes[column];
      const kind = column ? "between" : `root ${colourOf(rank)}`;
      const label = short(column ? lemma : `${rank + 1}  ${candidates[rank].lemma}`);
      return place(column, id, { kind, label, title: `${lemma} (${id})` });
    });
    const end = stops.at(-1);
    end.title = `${context}, as ${[...end.ends.add(`${last.lemma} (${last.id})`)].join(" or ")}`;
    edges.push({ stops, rank, weight });
  }
  const lists = columns.map((column) => [...column.values()]);
  // Each node goes near the mean height of those that lead to it.
  lists.slice(1).forEach((list, before) => {
    const height = (node) => {
      const arriving = edges.filter(({ stops }) => stops[before + 1] === node);
      const rows = arriving.map(({ stops }) => lists[before].indexOf(stops[before]));
      return rows.reduce((sum, row) => sum + row) / rows.length;
    };
    list.sort((a, b) => height(a) - height(b));
  });
  return { columns: lists, edges };
}

function short(label) {
  const letters = Array.from(label);
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : label;
}

function curve({ stops, rank, weight }) {
  const steps = stops.slice(1).map(({ x, y, width }, before) => {
    const middle = x - GAP / 2;
    return `C ${middle} ${stops[before].y} ${middle} ${y} ${x} ${y} h ${width - 2}`;
  });
  const d = `M ${stops[0].x + stops[0].width - 2} ${stops[0].y} ${steps.join(" ")}`;
  return svg("path", { d, class: colourOf(rank), "stroke-width": 1 + 2.5 * weight });
}

function box({ x, y, width, kind, label, title }) {
  return svg(
    "g",
    { class: kind },
    svg("title", {}, title),
    svg("rect", { x, y: y - HEIGHT / 2, width, height: HEIGHT, rx: kind === "context" ? 3 : HEIGHT / 2 }),
    svg("text", { x: x + width / 2, y }, label),
  );
}
