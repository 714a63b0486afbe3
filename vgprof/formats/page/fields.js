// The fields of the selected type, and how the code used each.
import { $, element, fill } from "./dom.js";
import { amount, exact, short } from "./figures.js";
import { nameMention } from "./mentions.js";
import { isComparison, profile } from "./profile.js";

const countCell = (count, className = "") =>
  element("td", { title: exact(count), className: `${className} ${count ? "" : "nothing"}` },
    short(count));

function drawField(field, misses) {
  const title = field.site ? `${field.name}, used most by ${nameMention(field.site)}` : field.name;
  return element("tr", {},
    element("td", { className: "text field", title }, field.name,
      field.isNeverRead && element("small", { className: "more" }, " never read")),
    ...[field.offset, field.size].map((bytes) =>
      element("td", { className: "extra nothing" }, bytes !== undefined && exact(bytes))),
    countCell(field.reads), countCell(field.writes, "extra"), countCell(field.costs[misses.name]));
}

function drawFields(row, event) {
  const layout = profile.layouts[row.key];
  const isMisses = event.isOfData && !["Dr", "Dw"].includes(event.name);
  const misses = isMisses ? event : profile.events.find(({ name }) => name === "D1mr");
  $("fields-part").hidden = !layout || !misses;
  if ($("fields-part").hidden) return;
  const headings = { Field: "text", Offset: "extra", Size: "extra", Reads: "", Writes: "extra",
    [misses.label]: "" };
  fill($("fields"), [
    element("tr", {}, ...Object.entries(headings).map(([title, className]) =>
      element("th", { className }, title))),
    ...layout.fields.map((field) => drawField(field, misses)),
  ]);
  $("fields-note").textContent = `${amount(layout.size, "bytes")}, of which ` +
    `${exact(layout.padding)} are padding and ${exact(layout.neverRead)} are never read` +
    (isComparison ? ", in the later profile." : ".");
}

export { drawFields };
