// The trees that the flame graph draws.
//
// A box is a measure with { row, site, parent, children }, the widest child first. A box with no
// row is the whole, or has a `gap`: words for the stacks that it stands for, which the page lacks.
//
// The page holds only the top-down tree, which may be pruned. The other trees are made from it, but
// begin with the exact figures of the tables, so a gap shows whatever the stacks do not explain.
// A box beside or below such a gap may lack a part of its cost, and has `isLeast`.
import { exact } from "./figures.js";
import {
  CALLEES, CALLERS, FUNCTIONS, SITES, TYPES,
  isComparison, linksOf, measure, measureWhole, subtract, sum, unpack, weight,
} from "./profile.js";

const isNegative = ({ value, before }) => value < 0 || before < 0;
const measureOwn = (box) => subtract(box, sum(box.children));
const widestFirst = (one, other) => weight(other) - weight(one);

// All boxes of the top-down tree, each after its parent.
function listBoxes(lens, event) {
  const graph = lens.graphs[event.index];
  if (graph.list) return graph.list;
  const numbers = unpack(graph.boxes);
  const path = [];
  graph.list = [];
  for (let at = 0; at < numbers.length; at += isComparison ? 5 : 4) {
    const [depth, row, site] = [numbers[at], lens.rows[numbers[at + 1]], numbers[at + 2]];
    const box = path[depth] = {
      row,
      site: row && lens.rows[site],
      gap: depth && !row ? `${exact(site)} more` : undefined,
      value: numbers[at + 3],
      before: isComparison ? numbers[at + 4] : 0,
      parent: path[depth - 1],
      children: [],
    };
    box.isInAllocator = row?.kind === "library" &&
      (box.parent.isInAllocator || box.parent.row?.kind === "allocator");
    box.parent?.children.push(box);
    graph.list.push(box);
  }
  return graph.list;
}

const isOf = (box, row) => box.row === row || box.site === row;

// The boxes that pass `test` and are below no other that does.
function findOutermost(root, test) {
  const found = [];
  for (const pending = [root]; pending.length;) {
    const box = pending.pop();
    if (box.row && test(box)) found.push(box);
    else for (const child of box.children) pending.push(child);
  }
  return found.sort(widestFirst);
}

// ---- Derived trees ----
// A *part* is a measure that has reached the top-down box `at`, and is shown under `row`. A `step`
// gives the parts that follow from one.

const makePart = (at, { value, before }, row = at?.row) => ({ at, row, value, before });
const stepUp = (part) => (part.at?.parent?.row ? [makePart(part.at.parent, part)] : []);

function groupByRow(parts) {
  const groups = new Map();
  for (const part of parts) groups.get(part.row)?.push(part) ?? groups.set(part.row, [part]);
  return groups;
}

// Its children are worked out when they are first asked for, since few ever are.
function makeBox(parent, row, { value, before, isLeast }, findChildren) {
  let children;
  return {
    parent, row, value, before, isLeast,
    get children() {
      return (children ??= findChildren(this));
    },
  };
}

function arrange(parent, children, missing) {
  children.sort(widestFirst);
  if (weight(missing) > 0 && !isNegative(missing)) {
    children.push({ ...missing, parent, gap: "not kept", children: [] });
  }
  return children;
}

function mergeParts(parent, row, whole, parts, step) {
  // A host's boxes may hold more than its row: what was inlined into it, if that is not known for
  // each stack. Then it is not known either which of several stacks have the row's cost.
  if (isNegative(subtract(whole, sum(parts)))) {
    parts = parts.length === 1 ? [makePart(parts[0].at, whole, row)] : [];
  }
  return makeBox(parent, row, whole, (box) => {
    const groups = groupByRow(parts.flatMap(step));
    const pruned = groups.get(undefined) ?? [];
    groups.delete(undefined);
    const unexplained = subtract(whole, sum(parts));
    const isLeast = box.isLeast || weight(unexplained) > 0;
    const children = [...groups].map(([next, group]) =>
      mergeParts(box, next, { ...sum(group), isLeast }, group, step));
    return arrange(box, children, sum([unexplained, ...pruned]));
  });
}

// A tree whose first level is `firsts`: measures with a row. `apart` is the root's own cost.
function grow(row, whole, apart, firsts, parts, step) {
  const groups = groupByRow(parts);
  return makeBox(undefined, row, whole, (root) => {
    const children = firsts.filter((first) => first.row && weight(first)).map(
      ({ row: next, value, before }) =>
        mergeParts(root, next, { value, before }, groups.get(next) ?? [], step));
    return arrange(root, children, subtract(whole, sum([apart, ...firsts])));
  });
}

const NOTHING = sum([]);
const measureLinks = (lens, row, role, event) =>
  linksOf(lens, row, role).map((link) => ({ row: link.row, ...measure(link, "costs", event) }));

function growBottomUp(lens, event) {
  const boxes = listBoxes(lens, event);
  const firsts = lens.tables[event.isOfCode ? FUNCTIONS : TYPES]
    .map((row) => ({ row, ...measure(row, "self", event) }));
  const parts = boxes.filter((box) => box.row).map((box) => makePart(box, measureOwn(box)));
  return grow(undefined, boxes[0], NOTHING, firsts, parts.filter(weight), stepUp);
}

function findSiteFrame(leaf) {
  let frame = leaf;
  while (frame && frame.row !== leaf.site.function) frame = frame.parent;
  return frame;
}

function growCallers(lens, event, row) {
  const parts = findOutermost(listBoxes(lens, event)[0], (box) => isOf(box, row)).map((box) => {
    if (row.table === TYPES) return makePart(findSiteFrame(box), box, box.site);
    return makePart((row.table === SITES ? findSiteFrame(box) : box)?.parent, box);
  });
  const firsts = measureLinks(lens, row, CALLERS, event);
  return grow(row, measureWhole(row, event), NOTHING, firsts, parts, stepUp);
}

// A step down that leaves out the costs of the boxes `cut`, as far up as the next frame of `row`.
function makeStepDown(row, cut) {
  const lost = new Map();
  for (const start of cut) {
    for (let box = start; box && (box === start || box.row !== row); box = box.parent) {
      lost.set(box, sum([lost.get(box) ?? NOTHING, start]));
    }
  }
  return ({ at }) => at.children
    .map((child) => makePart(child, subtract(child, lost.get(child) ?? NOTHING))).filter(weight);
}

// Where the row is on a stack twice, the cost belongs to the callees of its innermost frame.
function growCallees(lens, event, row) {
  const whole = measureWhole(row, event);
  const firsts = measureLinks(lens, row, CALLEES, event);
  if (row.table !== FUNCTIONS) {
    const parts = firsts.map((first) => makePart(undefined, first, first.row));
    return grow(row, whole, row.table === TYPES ? whole : NOTHING, firsts, parts, () => []);
  }
  const boxes = listBoxes(lens, event);
  const frames = boxes.filter((box) => box.row === row);
  const below = groupByRow(frames.flatMap((frame) => frame.children));
  const recurses = findOutermost(boxes[0], (box) => box.row === row).length < frames.length ||
    firsts.some((first) => isNegative(subtract(first, sum(below.get(first.row) ?? []))));
  // The pruned stacks below a function that recurses may have more of its frames.
  const step = makeStepDown(row, recurses ? [...frames, ...boxes.filter((box) => box.gap)] : []);
  const parts = frames.flatMap((at) => step({ at }));
  return grow(row, whole, measure(row, "self", event), firsts, parts, step);
}

// Whether the top-down tree shows each cost under the row that the tables have it under.
function hasEveryCost(lens, event) {
  const isWhole = (box) => !box.gap && box.children.every((child) => !child.gap);
  return (lens.graphs[event.index].hasEveryCost ??=
    listBoxes(lens, event).every(isWhole) && growBottomUp(lens, event).children.every(isWhole));
}

// ---- Paths ----

const keyOf = (box) => box.row.key + (box.site ? `_${box.site.key}` : "");

function pathTo(box) {
  const keys = [];
  for (; box.parent; box = box.parent) if (box.row) keys.push(keyOf(box));
  return keys.reverse().join(".");
}

// The nearest box with that key that only library frames part from `box`.
function findBelow(box, key) {
  const pending = [...box.children];
  for (const next of pending) {
    if (next.row && keyOf(next) === key) return next;
    if (next.row && next.row.kind !== "own") next.children.forEach((child) => pending.push(child));
  }
  return undefined;
}

// Follows a path as far as it leads, though it may be from another event or the other lens.
function followPath(root, path, lens) {
  let box = root;
  for (const key of path.split(".")) {
    if (!lens.byKey.has(key.split("_")[0])) continue;
    const next = findBelow(box, key);
    if (!next) break;
    box = next;
  }
  return box;
}

export {
  measureOwn, listBoxes, isOf, findOutermost,
  growBottomUp, growCallers, growCallees, hasEveryCost, pathTo, followPath,
};
