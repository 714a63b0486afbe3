// The table of functions, sites or types.
import { callsCell, nameCell, placeCell, rowCell, selectableLine, textCell } from "./cells.js";
import { $, button, element, fill } from "./dom.js";
import { exact, signed } from "./figures.js";
import { FUNCTIONS, SITES, hasCost, isComparison, measure, profile, weight } from "./profile.js";
import { findRowRate, rateCell, rates } from "./rates.js";
import { change, view } from "./view.js";

const TITLES = ["Functions", "Sites", "Types"];
const USUAL_HEAP_EVENTS = ["totB", "totBk", "peakB", "curB", "allocIr"];
const ROWS_AT_FIRST = isComparison ? 12 : 25;

let rowLimit = ROWS_AT_FIRST;

// ---- Columns ----
// Each has a `title` and `draw`, and to sort by either `text`, or `read`, which gives a measure.
// The style sheet hides those of class `place`, `types` and `extra` where there is no room.

const costColumn = (title, field, event, className) => ({
  title, className, event,
  read: (row) => measure(row, field, event),
  draw: (row) => rowCell(row, field, event, className === "extra"),
});

const listRateColumns = (event) =>
  rates.filter((rate) => rate.explains.includes(event.name)).map((rate) => ({
    title: rate.title,
    className: "extra",
    read: (row) => findRowRate(rate, row, "self"),
    draw: (row) => rateCell(rate, row, "self"),
  }));

function nameTypes({ types }) {
  if (types.length === 1 && types[0].kind === "untyped") return "";
  return types.length > 1 ? `${types[0].name} and ${types.length - 1} more` : types[0]?.name ?? "";
}

// Below the table, the details would be out of sight.
function revealDetails() {
  const { top, bottom } = $("selection").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) $("details").scrollIntoView();
}

function listColumns(table, rows, event) {
  const texts = [
    { title: "Name", className: "name", text: (row) => row.name,
      draw: (row) => nameCell(row, "table", revealDetails) },
    { title: "Place", className: "place", text: (row) => row.place ?? "",
      draw: (row) => placeCell(row.place ?? "") },
    table === SITES && { title: "Type", className: "types", text: nameTypes,
      draw: (row) => textCell(nameTypes(row), row.types.map((t) => t.full ?? t.name).join("\n")) },
  ].filter((column) => column && (column.title === "Name" || rows.some(column.text)));
  if (table === FUNCTIONS) {
    const calls = (row) => ({ value: row.calls ?? 0, before: row.before?.calls ?? 0 });
    return [...texts,
      costColumn("Self", "self", event), costColumn("Inclusive", "inclusive", event),
      ...listRateColumns(event),
      { title: "Calls", className: "extra", read: calls, draw: callsCell }];
  }
  const others = profile.events.filter((e) => e !== event && USUAL_HEAP_EVENTS.includes(e.name));
  return [...texts, costColumn(event.label, "self", event), ...listRateColumns(event),
    ...others.map((other) => costColumn(other.label, "self", other, "extra"))];
}

// ---- Rows ----

// A comparison has what grew apart from what shrank. Freeing more is not worse.
function divide(rows, column) {
  if (!isComparison || !column.read) return [{ rows }];
  const titles = column.event && column.event.charge !== "free"
    ? ["Got worse", "Got better", "The same"] : ["Grew", "Shrank", "The same"];
  const difference = (row) => column.read(row).value - column.read(row).before;
  return [1, -1, 0].map((sign, index) => {
    const part = rows.filter((row) => Math.sign(difference(row)) === sign);
    const adds = sign && column.event && column.title !== "Inclusive";
    const total = part.reduce((all, row) => all + difference(row), 0);
    return { rows: part, title: titles[index], total: adds && signed(total, column.event.unit) };
  }).filter((part) => part.rows.length);
}

// An event of the heap shows sites, unless the search found only functions.
function chooseTable(event, matches) {
  if (event.hasSites && TITLES.includes(view.table)) return TITLES.indexOf(view.table);
  if (event.isOfCode) return FUNCTIONS;
  return matches?.size && [...matches].every((row) => row.table === FUNCTIONS) ? FUNCTIONS : SITES;
}

// What the table shows of the view: { table, columns, sorted, isReversed, parts, first }.
function arrangeTable(lens, event, matches) {
  const table = chooseTable(event, matches);
  const columns = listColumns(table, lens.tables[table], event);
  const isReversed = view.sort.startsWith("-");
  const sorted = columns.find((column) => column.title === view.sort.replace(/^-/, "")) ??
    columns.find((column) => column.read);
  const size = ({ value, before }) => Math.abs(value - before);
  const keyed = lens.tables[table].filter((row) => hasCost(row, event) &&
    (matches?.has(row) ?? true)).map((row) =>
    (sorted.text
      ? { row, text: sorted.text(row) }
      : { row, size: size(sorted.read(row)), weight: weight(sorted.read(row)) }));
  const { compare } = new Intl.Collator("en");
  keyed.sort((a, b) => (isReversed ? -1 : 1) *
    (sorted.text ? compare(a.text, b.text) : b.size - a.size || b.weight - a.weight));
  const rows = keyed.map(({ row }) => row);
  return { table, columns, sorted, isReversed, parts: divide(rows, sorted), first: rows[0] };
}

// ---- Drawing ----

function drawHeading(column, { sorted, isReversed }) {
  const sort = (column === sorted && !isReversed ? "-" : "") + column.title;
  const direction = Boolean(column.text) === isReversed ? "descending" : "ascending";
  return element("th", {
    className: `${column.text ? "text" : ""} ${column.className ?? ""}`,
    ariaSort: column === sorted ? direction : null,
  }, button(`sort ${column.title}`, () => change({ sort }), {}, column.title));
}

function drawPart({ rows, title, total }, columns, selected) {
  const lines = rows.slice(0, rowLimit).map((row) => selectableLine(columns.map((column) => {
    const cell = column.draw(row);
    if (column.className) cell.classList.add(column.className);
    return cell;
  }), { ariaCurrent: row === selected }));
  const heading = title && element("tr", { className: "part" },
    element("th", { colSpan: columns.length }, `${title}: ${exact(rows.length)}`,
      total && `, by ${total}`));
  const body = element("tbody", {});
  fill(body, [heading, ...lines]);
  return body;
}

// Sites and types lack most events of code, and then their tabs choose an event of the heap.
function drawTabs(chosen, event) {
  const heapEvent = event.hasSites ? event : profile.events.find((e) => !e.isOfCode);
  fill($("tabs"), TITLES.slice(0, heapEvent ? undefined : 1).map((title, table) => {
    const choices = { table: title, sort: "", ...(table ? { event: heapEvent.name } : {}) };
    return button(`tab ${title}`, () => change(choices), { ariaPressed: table === chosen }, title);
  }));
}

function drawTable(scene) {
  const { lens, event, selected, matches, arranged } = scene;
  const { table, columns, parts } = arranged;
  drawTabs(table, event);
  $("table").classList.toggle("crowded", columns.length > 5 || isComparison);
  fill($("table"), [
    element("thead", {}, element("tr", {}, ...columns.map((c) => drawHeading(c, arranged)))),
    ...parts.map((part) => drawPart(part, columns, selected)),
  ]);

  const count = (limit) => parts.reduce((all, part) => all + Math.min(part.rows.length, limit), 0);
  $("more").hidden = count(rowLimit) === count(Infinity);
  $("more").onclick = () => {
    rowLimit *= 4;
    drawTable(scene);
  };
  $("shown").textContent = [
    `${exact(count(rowLimit))} of ${exact(count(Infinity))} ${matches ? "matching " : ""}` +
      `${TITLES[table].toLowerCase()}.`,
    lens === profile.lenses.own && table === FUNCTIONS && "Self includes the library's work.",
    lens.omitted[table] &&
      `Pruned: ${exact(lens.omitted[table])} more are among the largest of no column.`,
  ].filter(Boolean).join(" ");
}

export { arrangeTable, drawTable };
