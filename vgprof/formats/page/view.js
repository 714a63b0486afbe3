// All that the reader has chosen. It is kept in the address, so that a link opens the same view and
// Back undoes a step.
import { openLens, profile } from "./profile.js";

const DEFAULTS = {
  event: profile.event,
  library: "hidden",
  graph: "down",
  zoom: "", // the keys of the boxes down to it, with dots between them
  select: "", // a row's key; with none, the table's first row is selected
  search: "",
  table: "", // with none, the event decides
  sort: "",
  process: "0",
  split: "", // of the timeline; with none, the first that there is
  moment: "0", // of the holders
};

const view = {};
let redraw;
let isTyping = false;

const currentEvent = () => profile.events.find((e) => e.name === view.event) ?? profile.events[0];
const currentLens = () =>
  openLens((view.library === "hidden" && profile.lenses.own) || profile.lenses.all);

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [name, usual] of Object.entries(DEFAULTS)) view[name] = given.get(name) ?? usual;
  isTyping = false;
  redraw();
}

// A search that is typed letter by letter is one step.
function change(choices) {
  if (Object.entries(choices).every(([name, choice]) => view[name] === choice)) return;
  Object.assign(view, choices);
  const unusual = Object.entries(view).filter(([name, choice]) => choice !== DEFAULTS[name]);
  const address = "#" + new URLSearchParams(unusual);
  if (isTyping && "search" in choices) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  isTyping = "search" in choices;
  redraw();
}

const select = (row) => change({ select: row.key, zoom: "" });

// Calls `draw` now, and after each change.
function follow(draw) {
  redraw = draw;
  addEventListener("popstate", readAddress);
  readAddress();
}

export { view, currentEvent, currentLens, change, select, follow };
