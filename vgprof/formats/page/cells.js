// The cells that the tables share.
import { button, element } from "./dom.js";
import { exact, growth, percent, short, signed, trend } from "./figures.js";
import { describeMeasure, isComparison, isPartlyUntyped, measure } from "./profile.js";
import { select } from "./view.js";

const unknownCell = (reason) =>
  element("td", { className: "nothing", title: `Unknown: ${reason}` }, "–");

// A cost with its share of the total, drawn as a bar too.
function shareCell(value, event) {
  const title = `${exact(value)} ${event.unit}`;
  const cell = element("td", { title, className: value ? "" : "nothing" },
    short(value, event.unit), " ", element("small", {}, value ? percent(value, event.total) : ""));
  cell.style.setProperty("--share", (value && (100 * value) / event.total) + "%");
  return cell;
}

function changeCell({ value, before }, unit, title, isBrief) {
  const cell = element("td", { title, className: trend(value - before) });
  if (value === before) cell.append("same");
  else cell.append(signed(value - before, unit));
  if (value !== before && !isBrief) cell.append(" ", element("small", {}, growth(value, before)));
  return cell;
}

// A cost, or in a comparison its change. `isBrief` leaves out the percentage.
function costCell(figures, event, isBrief = false) {
  const { value } = figures;
  const title = describeMeasure(figures, event);
  if (isComparison) return changeCell(figures, event.unit, title, isBrief);
  if (!isBrief) return shareCell(value, event);
  return element("td", { title, className: value ? "" : "nothing" }, short(value, event.unit));
}

// The `self` or `inclusive` cost of a row, which may be known only in part, or be far off.
function rowCell(row, field, event, isBrief) {
  const figures = measure(row, field, event);
  const cell = costCell(figures, event, isBrief);
  const inexact = field === "inclusive" && (row.inexact ?? row.before?.inexact);
  if (inexact) {
    cell.prepend("? ");
    cell.title += `, but it may be far off: ${inexact}`;
  }
  if (!isPartlyUntyped(row, event)) return cell;
  const reason = "calls that also handled other types are counted under (untyped)";
  if (isComparison || !figures.value) return unknownCell(reason);
  cell.prepend("≥ ");
  cell.title += `, or more: ${reason}`;
  return cell;
}

// Nothing counts how often an inlined body is entered, so such calls have no difference either.
function callsCell(item) {
  const write = ({ calls, inlined }) =>
    (inlined ? (calls ? `${short(calls)}+` : "inlined") : short(calls ?? 0));
  const sides = isComparison ? [item.before, item] : [item];
  if (sides.some((side) => side.inlined)) {
    const title = "Where it is inlined, the number of calls is unknown.";
    return element("td", { title, className: item.calls ? "" : "nothing" },
      [...new Set(sides.map(write))].join(" → "));
  }
  const [value, before] = [item.calls ?? 0, item.before?.calls ?? 0];
  const title = sides.map((side) => exact(side.calls ?? 0)).join(" → ");
  return isComparison
    ? changeCell({ value, before }, "calls", title, true) : element("td", { title }, short(value));
}

const textCell = (text, title = text) => element("td", { className: "text", title }, text);

// Where there is no room, it is cut at the start, since the line's number is at the end.
const placeCell = (place = "") =>
  element("td", { className: "text", title: place, dir: "rtl" }, element("bdi", {}, place));

// A row's name, which selects it. Where there is no room for a column of places, the style sheet
// shows `data-place` under it. `list` tells apart the tables that may have the same row.
function nameCell(row, list, onSelect = () => {}) {
  const choose = () => {
    select(row);
    onSelect();
  };
  const cell = element("td", { className: "text name", title: row.full ?? row.name },
    button(`${list} ${row.key}`, choose, {}, row.name));
  cell.dataset.place = row.place ?? "";
  return cell;
}

// A line of a table that is selected by a click anywhere in it.
function selectableLine(cells, properties = {}) {
  const onclick = ({ target }) => target.closest("button") ?? cells[0].firstChild.click();
  return element("tr", { onclick, ...properties }, ...cells);
}

export { shareCell, costCell, rowCell, callsCell, textCell, placeCell, nameCell, selectableLine };
