// The section on the selected function, site or type.
import { callsCell, costCell, nameCell, rowCell, selectableLine } from "./cells.js";
import { $, button, element, fill } from "./dom.js";
import { exact } from "./figures.js";
import { drawFields } from "./fields.js";
import { drawLines } from "./lines.js";
import {
  CALLEES, CALLERS, FUNCTIONS, describeMeasure, hasCost, isPartlyUntyped, linksOf, measure,
  measureWhole, profile, subtract, sum, weight,
} from "./profile.js";
import { rateCell, rates } from "./rates.js";
import { select } from "./view.js";

const KINDS = ["Function", "Site", "Type"];
// By table, and then by role.
const LINK_TITLES = [["Callers", "Callees"], ["Callers", "Types"], ["Sites", null]];
const LINKS_AT_FIRST = 8;

function drawLinks(table, { lens, event, selected }, role, limit = LINKS_AT_FIRST) {
  const hasCalls = selected.table === FUNCTIONS;
  const isUse = event.isOfData && !hasCalls && role === CALLERS;
  const title = isUse ? "Used by" : LINK_TITLES[selected.table][role];
  const size = ({ value, before }) => Math.abs(value - before);
  const all = linksOf(lens, selected, role)
    .map((link) => ({ link, ...measure(link, "costs", event) }));
  const links = all
    .filter((each) => each.link.row && (weight(each) || (each.link.row === selected && hasCalls)))
    .sort((a, b) => size(b) - size(a) || weight(b) - weight(a));
  const plainLine = (name, figures) => weight(figures) > 0 && element("tr", {},
    element("td", { className: "text" }, name), costCell(figures, event),
    hasCalls && element("td", {}));

  const own = role === CALLEES && hasCalls ? measure(selected, "self", event) : sum([]);
  const unlinked = sum(all.filter((each) => !each.link.row));
  const rest = subtract(measureWhole(selected, event),
    sum([own, unlinked, ...links.slice(0, limit)]));
  const more = button(`more ${role}`, () => {
    drawLinks(table, { lens, event, selected }, role, Infinity);
    table.querySelectorAll("button")[limit].focus();
  }, { className: "link" }, `${exact(links.length - limit)} more`);
  const lines = [
    ...links.slice(0, limit).map((each) => selectableLine([
      nameCell(each.link.row, title), costCell(each, event), hasCalls && callsCell(each.link)])),
    rest.value >= 0 && rest.before >= 0 &&
      plainLine(links.length > limit ? more : "(others, too small to keep)", rest),
    plainLine("(none: it is a first frame)", unlinked),
    plainLine("(itself)", own),
  ].filter(Boolean);
  table.hidden = !title || !lines.length;
  table.className = selected.table === FUNCTIONS ? "" : "with-places";
  fill(table, [element("tr", {}, element("th", { className: "text name" }, title),
    element("th", {}, event.label), hasCalls && element("th", {}, "Calls")), ...lines]);
}

function drawEveryEvent(row) {
  const fields = row.table === FUNCTIONS ? ["self", "inclusive"] : ["self"];
  const events = profile.events.filter((event) => hasCost(row, event));
  fill($("every-event"), [
    fields.length > 1 && element("tr", {},
      ...["", "Self", "Inclusive"].map((title) => element("th", {}, title))),
    ...events.map((event) => element("tr", {}, element("th", { className: "text" }, event.label),
      ...fields.map((field) => rowCell(row, field, event)))),
    ...rates.filter((rate) => rate.tries.some((event) => events.includes(event))).map((rate) =>
      element("tr", {}, element("th", { className: "text" }, `${rate.label}, as a rate`),
        ...fields.map((field) => rateCell(rate, row, field)))),
  ]);
}

function describeCost(row, event) {
  const whole = describeMeasure(measureWhole(row, event), event);
  if (row.table !== FUNCTIONS) {
    return whole + (isPartlyUntyped(row, event) ? ", and an unknown part of (untyped)" : "");
  }
  const inexact = row.inexact ?? row.before?.inexact;
  return `${whole} in all, and ${describeMeasure(measure(row, "self", event), event)} in itself` +
    (inexact ? `. The first may be far off: ${inexact}` : "");
}

function drawDetails(scene) {
  const { event, selected } = scene;
  $("details").hidden = !selected;
  if (!selected) return;
  $("selection").textContent = selected.name;
  $("kind").textContent = [KINDS[selected.table], selected.place].filter(Boolean).join(" · ");
  $("full-name").textContent = selected.name === "[hidden]"
    ? "Library code that none of your code called, such as start-up code." : selected.full ?? "";
  $("share").textContent = describeCost(selected, event);
  fill($("related"), [selected.function &&
    button("function", () => select(selected.function), {}, "Whole function")]);
  drawFields(selected, event);
  drawLines(selected, event);
  drawLinks($("callers"), scene, CALLERS);
  drawLinks($("callees"), scene, CALLEES);
  drawEveryEvent(selected);
}

export { drawDetails };
