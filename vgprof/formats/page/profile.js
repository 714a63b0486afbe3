// Reads the profile that html.c and its headers describe.
import { $ } from "./dom.js";
import { amount, exact, growth, percent } from "./figures.js";

const profile = JSON.parse($("profile").textContent);
const isComparison = "before" in profile;
const [FUNCTIONS, SITES, TYPES] = [0, 1, 2];
const [CALLERS, CALLEES] = [0, 1];

profile.events.forEach((event, index) => {
  Object.assign(event, { index, isOfCode: event.charge === "code" });
  event.hasSites = !event.isOfCode || event.isOfData;
  if (event.unit === "events") event.unit = event.description.toLowerCase();
});

const unpack = (packed = "") => JSON.parse(`[${packed}]`);

// Gives a lens `tables`, the rows of each, and `byKey`; and lets sites point to the rows they name.
function openLens(lens) {
  if (lens.tables) return lens;
  lens.tables = [[], [], []];
  lens.byKey = new Map();
  for (const row of Object.values(lens.rows)) {
    lens.tables[row.table].push(row);
    lens.byKey.set(row.key, row);
    if (row.table !== SITES) continue;
    row.function = lens.rows[row.function];
    row.types = row.types.map((type) => lens.rows[type]);
  }
  return lens;
}

// A *measure* is a cost in one event: { value, before }. Outside a comparison `before` is 0.
const cost = (costs, event) => costs?.[event.index] ?? 0;
const measure = (item, field, event) =>
  ({ value: cost(item[field], event), before: cost(item.before?.[field], event) });
const weight = ({ value, before }) => value + before;
const sum = (measures) => measures.reduce(
  (total, { value, before }) => ({ value: total.value + value, before: total.before + before }),
  { value: 0, before: 0 });
const subtract = (one, other) =>
  ({ value: one.value - other.value, before: one.before - other.before });

// All that a row costs: a function with its callees, or the blocks of a site or type.
const measureWhole = (row, event) =>
  measure(row, row.table === FUNCTIONS ? "inclusive" : "self", event);

// Whether some of a type's cost in the event is counted under (untyped).
const isPartlyUntyped = (row, event) =>
  event.name === "allocIr" && Boolean(row.sharesCalls || row.before?.sharesCalls);

const hasCost = (row, event) => (row.table === FUNCTIONS || event.hasSites) &&
  (weight(measureWhole(row, event)) > 0 || isPartlyUntyped(row, event));

function describeMeasure({ value, before }, event) {
  return isComparison
    ? `${exact(before)} → ${amount(value, event.unit)} (${growth(value, before)})`
    : `${amount(value, event.unit)} (${percent(value, event.total)})`;
}

// The callers or callees of a row. One with no `row` stands above the first frames.
function linksOf(lens, row, role) {
  const read = ([calls, inlined, costs]) => ({ calls, inlined, costs });
  return unpack(row.links).filter((link) => link[0] === role).map((link) => ({
    row: lens.rows[link[1]],
    ...read(link.slice(2)),
    before: isComparison ? read(link.slice(5)) : undefined,
  }));
}

const linesOf = (row) => unpack(row.lines).map(([file, line, self, inclusive]) =>
  ({ file: profile.files[file], line, self, inclusive }));

export {
  profile, isComparison, FUNCTIONS, SITES, TYPES, CALLERS, CALLEES, unpack, openLens,
  cost, measure, measureWhole, weight, sum, subtract, isPartlyUntyped, hasCost,
  describeMeasure, linksOf, linesOf,
};
