// The totals at the top, which choose the event.
import { $, button, element, fill } from "./dom.js";
import { exact, growth, short, trend } from "./figures.js";
import { isComparison, profile } from "./profile.js";
import { describeTotalRates } from "./rates.js";
import { change, view } from "./view.js";

const ONE_ROW = 12; // of buttons, on a wide screen
const inOrder = [...profile.events].sort((a, b) => b.isOfCode - a.isOfCode);

// Who allocates is a question about sites, so an event of the heap leaves the functions' table.
function choose(event) {
  change({ event: event.name, sort: "", table: view.table === "Types" ? view.table : "" });
}

function drawEvents(chosen) {
  const { scrollLeft } = $("events");
  fill($("events"), inOrder.map((event) => {
    const { name, label, description, total, before, unit } = event;
    const title = `${name}: ${description}\n${exact(total)} ${unit}`;
    return button(`event ${name}`, () => choose(event),
      { name, title, ariaPressed: event === chosen },
      element("small", {}, label), element("b", {}, short(total, unit)),
      isComparison &&
        element("small", { className: trend(total - before) }, growth(total, before)));
  }));
  // On a narrow screen the row scrolls, and a link may choose an event that is out of sight.
  const { left, right } = $("events").querySelector("[aria-pressed=true]").getBoundingClientRect();
  const row = $("events").getBoundingClientRect();
  const start = $("events").scrollLeft;
  $("events").scrollLeft =
    Math.min(Math.max(scrollLeft, start + right - row.right), start + left - row.left);
}

$("events").classList.toggle("many", inOrder.length > ONE_ROW);
$("rates").textContent = describeTotalRates();

export { drawEvents };
