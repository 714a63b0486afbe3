// Draws each section from the view, and connects the controls that belong to none.
import { drawDetails } from "./details.js";
import { $, element, fill, keepingFocus } from "./dom.js";
import { drawEvents } from "./events.js";
import { drawGraph, zoomToNextMatch } from "./graph.js";
import { drawHolders } from "./holders.js";
import { FUNCTIONS, isComparison, profile } from "./profile.js";
import { findRows } from "./search.js";
import { arrangeTable, drawTable } from "./table.js";
import { drawTimeline } from "./timeline.js";
import { hideTip } from "./tip.js";
import { change, currentEvent, currentLens, follow, view } from "./view.js";

// A site or type has no costs in most events of code. For those, a site's function
// takes its place.
function findSelected(lens, event, arranged) {
  const row = lens.byKey.get(view.select);
  const chosen = !event.hasSites && row?.table !== FUNCTIONS ? row?.function : row;
  return chosen ?? arranged.first;
}

function draw() {
  const [lens, event] = [currentLens(), currentEvent()];
  const matches = findRows(lens, view.search);
  const arranged = arrangeTable(lens, event, matches);
  const scene = { lens, event, matches, arranged, selected: findSelected(lens, event, arranged) };
  if ($("search").value !== view.search) $("search").value = view.search;
  $("library").checked = view.library === "hidden";
  hideTip();
  keepingFocus(() => {
    drawEvents(event);
    drawGraph(scene);
    drawTable(scene);
    drawDetails(scene);
    drawHolders(scene);
    drawTimeline(scene);
  });
}

document.title = `${profile.command} · vgprof`;
$("command").textContent = profile.command;
$("origin").textContent =
  profile.version + (isComparison ? ` · what changed since: ${profile.before.command}` : "");
fill($("notes"), profile.notes.map((note) => element("li", {}, note)));

$("library").parentElement.hidden = !profile.lenses.own;
$("library").onchange = () => change({ library: $("library").checked ? "hidden" : "shown" });
$("search").oninput = () => change({ search: $("search").value });
$("search").onkeydown = (press) => press.key === "Enter" ? zoomToNextMatch() : undefined;
$("reset").onclick = () => change({ zoom: "" });
onkeydown = (press) => {
  if (press.key === "Escape") {
    press.preventDefault(); // which would empty the search field
    change({ zoom: "" });
  } else if (press.key === "/" && document.activeElement !== $("search")) {
    press.preventDefault();
    $("search").select();
  }
};

// A phone changes its height whenever it scrolls, and nothing depends on that.
let width = innerWidth;
onresize = () => {
  if (innerWidth !== width) draw();
  width = innerWidth;
};
follow(draw);
