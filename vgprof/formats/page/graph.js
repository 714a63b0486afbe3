// The section of the flame graph: which tree it shows, what is marked in it, and its captions.
import { $, button, element, fill } from "./dom.js";
import { amount, percent } from "./figures.js";
import { drawFlame, listenToFlame, nameBox, revealBox } from "./flame.js";
import { FUNCTIONS, describeMeasure, isComparison, measureWhole, sum, weight } from "./profile.js";
import {
  findOutermost, followPath, growBottomUp, growCallees, growCallers, hasEveryCost, isOf, listBoxes,
  measureOwn, pathTo,
} from "./stacks.js";
import { change, currentEvent, select, view } from "./view.js";

const GRAPHS = {
  down: { title: "Top-down", hint: "From the first frames to their callees",
          grow: (lens, event) => listBoxes(lens, event)[0] },
  up: { title: "Bottom-up", hint: "From where the cost is to its callers", grow: growBottomUp },
  callers: { title: "Callers", hint: "Bottom-up from what is selected", grow: growCallers,
             isOfSelection: true },
  callees: { title: "Callees", hint: "All that is below what is selected, summed",
             grow: growCallees, isOfSelection: true },
};

let shown = {}; // what was drawn last

// A mark for drawFlame, and the outermost top-down boxes that have it.
function makeMark(root, has) {
  const boxes = findOutermost(root, has);
  const holders = new Set();
  for (let box of boxes) for (; box && !holders.has(box); box = box.parent) holders.add(box);
  return { has, holds: (box) => holders.has(box) || has(box), boxes };
}

// The rows whose boxes match. A site that matches only by its type or its function adds nothing
// to what those match.
function narrowDown(matches, event) {
  return new Set([...matches].filter((row) =>
    (!event.isOfCode || row.table === FUNCTIONS) &&
    !matches.has(row.function) && !row.types?.some((type) => matches.has(type))));
}

// The boxes may lack some of what the rows count. Then only the share of one row is known exactly.
function describeMatches(lens, event, matches, mark) {
  const least = [...matches].reduce((most, row) =>
    Math.max(most, measureWhole(row, event).value), sum(mark.boxes).value);
  const isExact = matches.size < 2 || least === event.total || hasEveryCost(lens, event);
  return `${isExact ? "" : "at least "}${percent(least, event.total)} matches`;
}

function explainGaps(graph, pruned, event) {
  if (!pruned.length) return "";
  return `Pruned: stacks under ${amount(graph.threshold, event.unit)} end in hatched boxes, ` +
    `which hold ${percent(sum(pruned).value, event.total)} of the total. ` +
    "The tables count everything.";
}

function explainSelection(selected, mark, event) {
  const [drawn, whole] = [sum(mark.boxes), measureWhole(selected, event)];
  if (event.isOfCode && selected.table !== FUNCTIONS) {
    return "The boxes are code. Callers shows the functions that used the selected data.";
  }
  if (percent(drawn.value, event.total) === percent(whole.value, event.total)) return "";
  return `${selected.name} has ${percent(whole.value, event.total)}, and its boxes ` +
    `${percent(drawn.value, event.total)}. The rest is in pruned stacks, or inlined in the boxes ` +
    "of its callers; Callers shows all of it.";
}

function describeBox(box) {
  const event = currentEvent();
  const own = measureOwn(box).value;
  const isTopDown = !["up", "callers"].includes(view.graph);
  return [
    box.gap ? `${box.gap}: stacks that are not in the page` : box.row?.full ?? nameBox(box),
    box.site ? `from ${nameBox({ row: box.site })}` : box.row?.place,
    (box.isLeast ? "at least " : "") + describeMeasure(box, event),
    !isComparison && isTopDown && !box.isLeast && own > 0 && own < box.value &&
      `${amount(own, event.unit)} in itself`,
  ];
}

function drawZoomed(focus, selected) {
  const [, , ...figures] = describeBox(focus);
  const name = focus.row && focus.row !== selected
    ? button("zoomed", () => select(focus.row), { className: "link", title: "Select" },
      nameBox(focus))
    : element("b", {}, nameBox(focus));
  fill($("zoomed"), [name, `: ${figures.filter(Boolean).join(", ")}. `,
    !focus.parent && "Click a box to zoom in on it."]);
}

function drawChoices(chosen, selected) {
  fill($("graphs"), Object.entries(GRAPHS).map(([graph, each]) => {
    const pinned = each.isOfSelection && selected ? { select: selected.key } : {};
    return button(`graph ${graph}`, () => change({ graph, zoom: "", ...pinned }), {
      title: each.hint,
      ariaPressed: each === chosen,
      disabled: Boolean(each.isOfSelection && !selected),
    }, each.title);
  }));
}

function drawGraph({ lens, event, selected, matches }) {
  const wanted = Object.hasOwn(GRAPHS, view.graph) ? GRAPHS[view.graph] : GRAPHS.down;
  const chosen = wanted.isOfSelection && !selected ? GRAPHS.down : wanted;
  const focus = followPath(chosen.grow(lens, event, selected), view.zoom, lens);
  const boxes = listBoxes(lens, event);
  const pruned = boxes.filter((box) => box.gap);
  const marks = {};
  if (selected) marks.selected = makeMark(boxes[0], (box) => isOf(box, selected));
  const named = matches && narrowDown(matches, event);
  if (named) marks.match = makeMark(boxes[0], ({ row, site }) => named.has(row) || named.has(site));
  drawFlame(focus, marks);

  drawChoices(chosen, selected);
  drawZoomed(focus, selected);
  $("flame").classList.toggle("searching", Boolean(matches));
  $("flame-title").textContent = `${event.description} (${event.name})`;
  $("reset").disabled = !focus.parent;
  $("matches").textContent = named ? describeMatches(lens, event, named, marks.match) : "";
  if (named && event.isOfData) $("matches").append(" as code");
  $("pruning").textContent = [
    chosen === GRAPHS.down && explainGaps(lens.graphs[event.index], pruned, event),
    chosen !== GRAPHS.down && $("flame").querySelector(".pruned") &&
      "The first level is exact. Below it, hatched boxes hold the stacks that the page lacks.",
    selected && chosen === GRAPHS.down && explainSelection(selected, marks.selected, event),
  ].filter(Boolean).join(" ");

  const place = [view.graph, view.zoom, view.select, view.search, view.library, view.event].join();
  const isRowChosen = view.select && !view.zoom && !chosen.isOfSelection;
  if (place !== shown.place) revealBox(matches ? "match" : isRowChosen ? "selected" : "");
  shown = { place, chosen, matches: marks.match?.boxes ?? [] };
}

// Zooms in on each match in turn, the widest first.
function zoomToNextMatch() {
  const paths = shown.matches.filter(weight).map(pathTo);
  const next = paths[(paths.indexOf(view.zoom) + 1) % paths.length];
  if (next) change({ graph: "down", zoom: next });
}

// A graph of the selection would lose its root if a click selected something else.
listenToFlame((box) => {
  const selects = box.row && !shown.chosen.isOfSelection;
  change({ zoom: pathTo(box), ...(selects ? { select: box.row.key } : {}) });
}, describeBox);

export { drawGraph, zoomToNextMatch };
