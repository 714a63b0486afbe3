// The lines of the selected row, with their costs and, if the page has it, their text.
import { shareCell } from "./cells.js";
import { $, element, fill, scrollPane } from "./dom.js";
import { exact, short } from "./figures.js";
import { FUNCTIONS, cost, isComparison, linesOf, measureWhole, profile } from "./profile.js";

const CONTEXT_LINES = 2; // as in html_files.c

// The last of the `fields` has its share too.
function drawLine(costs, fields, event, number, text) {
  const cells = fields.map((field) => {
    const value = cost(costs?.[field], event);
    if (field === fields.at(-1)) return value ? shareCell(value, event) : element("td", {});
    return element("td", { className: "extra", title: exact(value) },
      value > 0 && short(value, event.unit));
  });
  return element("tr", { costs }, ...cells,
    element("td", { className: "number" }, number), element("td", { className: "code" }, text));
}

// Takes off the indentation that all the lines have.
function makeUnindenter(texts) {
  const indents = texts.filter(Boolean).map((text) => text.search(/\S/));
  const least = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return (text = "") => text.slice(least);
}

function drawFile(file, lines, fields, event) {
  const byNumber = new Map(lines.map((line) => [line.line, line]));
  const wanted = new Set(byNumber.keys());
  for (const middle of byNumber.keys()) {
    for (let line = middle - CONTEXT_LINES; line <= middle + CONTEXT_LINES; line++) {
      if (file.text?.[line] !== undefined) wanted.add(line);
    }
  }
  const numbers = [...wanted].sort((a, b) => a - b);
  const unindent = makeUnindenter(numbers.map((line) => file.text?.[line]));
  const heading = element("tr", { className: "part" },
    element("th", { colSpan: fields.length + 2 }, file.name,
      file.problem && element("small", { className: "more" }, ` ${file.problem}`)));
  return [heading, ...numbers.map((line, index) => {
    const drawn = drawLine(byNumber.get(line), fields, event, String(line),
      unindent(file.text?.[line]));
    drawn.classList.toggle("after-gap", index > 0 && numbers[index - 1] < line - 1);
    return drawn;
  })];
}

function explain(hasLines) {
  if (!hasLines) return "No lines are known. They need a build with -g.";
  return (isComparison ? "These are the costs of the later profile. " : "") + (profile.hasSource
    ? "" : "The page holds no source text; vgprof export --source puts it in.");
}

function drawLines(row, event) {
  const whole = measureWhole(row, event).value;
  const all = linesOf(row);
  const lines = all.filter((line) => line.file && line.line && cost(line.inclusive, event))
    .sort((a, b) => cost(b.inclusive, event) - cost(a.inclusive, event));
  const fields = row.table === FUNCTIONS ? ["self", "inclusive"] : ["self"];
  const titles = row.table === FUNCTIONS ? ["Self", "Inclusive"] : [event.label];
  const drawn = [...new Set(lines.map((line) => line.file))].flatMap((file) =>
    drawFile(file, lines.filter((line) => line.file === file), fields, event));
  const rest = lines.reduce((left, line) => left - cost(line.inclusive, event), whole);
  if (lines.length && rest > 0) {
    drawn.push(drawLine({ [fields.at(-1)]: { [event.index]: rest } }, fields, event, "",
      "(other lines, or no known line)"));
  }

  const headings = [...titles, "Line", ""].map((title) =>
    element("th", { className: title === "Self" ? "extra" : "" }, title));
  fill($("lines"), [element("tr", {}, ...headings), ...drawn]);
  $("lines-part").hidden = !whole;
  $("lines-view").hidden = !lines.length;
  $("lines-note").textContent = all.length
    ? explain(lines.length > 0) : "Its lines are too small to keep; export again with --focus.";
  const costliest = drawn.find((line) => line.costs && line.costs === lines[0]);
  $("lines-view").scrollTop = 0;
  costliest?.classList.add("costliest");
  if (costliest) scrollPane($("lines-view"), costliest, 0.4);
}

export { drawLines };
