// Draws the profile that html.c describes. Names reach the document only as text, never as markup.
"use strict";

const $ = (id) => document.getElementById(id);
const profile = JSON.parse($("profile").textContent);
const ROW_HEIGHT = 19; // --row in page.css
const ROWS_AT_FIRST = 25;
const LEGEND = {
  own: "your code", library: "library", allocator: "allocator", type: "type",
  grew: "grew", shrank: "shrank", narrow: "too narrow to draw", pruned: "pruned",
};
const HEAP_COLUMNS = ["totB", "totBk", "peakB", "curB", "allocIr"];

// All that the reader has chosen. It is kept in the address, so that a link opens the same view.
let view;
let rowsShown = ROWS_AT_FIRST;

const currentEvent = () => profile.events.find((e) => e.name === view.event) ?? profile.events[0];

function followAddress() {
  view = {
    event: profile.event, zoom: "0", search: "", table: profile.tables[0].title, sort: "",
    ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
  };
  $("search").value = view.search;
  draw();
}

function change(choices) {
  Object.assign(view, choices);
  history.replaceState(null, "", "#" + new URLSearchParams(view));
  draw();
}

// ---- Elements and figures ----

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS($("timeline").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const exact = new Intl.NumberFormat("en").format;
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;

function short(value, unit) {
  const [step, names] = unit === "bytes"
    ? [1024, [" B", " KiB", " MiB", " GiB", " TiB", " PiB"]]
    : [1000, ["", " k", " M", " G", " T", " P"]];
  if (Math.abs(value) < (unit === "bytes" ? step : 100000)) return exact(value) + names[0];
  let power = 0;
  for (; Math.abs(value) >= step && power < names.length - 1; power++) value /= step;
  return rounded(value) + names[power];
}

function percent(part, whole) {
  const share = whole ? (100 * part) / whole : 0;
  return share > 0 && share < 0.05 ? "<0.1%" : share.toFixed(1) + "%";
}

const sign = (difference) => (difference > 0 ? "+" : difference < 0 ? "−" : "");
const trend = (difference) => (difference > 0 ? "more" : difference < 0 ? "less" : "nothing");

function growth(now, before) {
  if (now === before) return "same";
  if (!before || !now) return now ? "new" : "gone";
  return sign(now - before) + percent(Math.abs(now - before), before);
}

function showTip(pointer, title, ...lines) {
  const tip = $("tip");
  tip.replaceChildren(...[title, ...lines].filter(Boolean).map((line) => element("div", {}, line)));
  tip.hidden = false;
  const below = pointer.clientY + 18;
  const fitsBelow = below + tip.offsetHeight < innerHeight;
  tip.style.left = "0";
  tip.style.left = Math.max(0, Math.min(pointer.clientX, innerWidth - tip.offsetWidth - 24)) + "px";
  tip.style.top = (fitsBelow ? below : pointer.clientY - tip.offsetHeight - 10) + "px";
}

// A test of a frame or row against the search. Names such as `operator new[](int)` are found as
// they are typed, even where they would mean something else as a regular expression.
function searcher() {
  const text = view.search.toLowerCase();
  let pattern = null;
  try {
    pattern = new RegExp(view.search, "i");
  } catch {
    // Then it is only text.
  }
  return (item) => [item.name, item.full].some(
    (name) => name !== undefined && (name.toLowerCase().includes(text) || pattern?.test(name)));
}

// ---- The flame graph ----

// Turns an event's rows of [depth, frame, value, value before] into boxes, parents first. In a
// comparison a box is as wide as both values together, so that what vanished still has a place.
function layOut(event) {
  const path = [];
  return event.graph.map(([depth, frame, value, before = 0], index) => {
    const parent = path[depth - 1];
    const width = value + before;
    const left = parent ? parent.free : 0;
    if (parent) {
      parent.free += width;
      parent.self -= value;
    }
    frame = frame >= 0 ? profile.frames[frame] : { name: `${exact(-frame)} more`, kind: "pruned" };
    const isInAllocator = parent?.kind === "allocator" && frame.kind === "library";
    const kind = isInAllocator ? "allocator" : frame.kind;
    return (path[depth] =
      { index, parent, depth, frame, kind, value, before, width, left, free: left, self: value });
  });
}

function colour(box) {
  if (box.kind === "pruned" || box.kind === "narrow") return [box.kind, 0];
  if (profile.before) {
    if (box.value === box.before) return ["root", 0];
    const tint = Math.abs(box.value - box.before) / Math.max(box.value, box.before);
    return [box.value > box.before ? "grew" : "shrank", Math.sqrt(tint)];
  }
  let hash = 0;
  for (const letter of box.frame.name.slice(0, 40)) hash = (hash * 31 + letter.charCodeAt(0)) % 97;
  return [box.kind, hash / 97];
}

function describeBox(box, event) {
  const amount = (value) => `${exact(value)} ${event.unit}`;
  if (profile.before) {
    return [`${exact(box.before)} → ${amount(box.value)} (${growth(box.value, box.before)})`];
  }
  return [
    `${amount(box.value)} (${percent(box.value, event.total)})`,
    box.self > 0 && box.self < box.value && `${amount(box.self)} in itself`,
  ];
}

// Marks the boxes that match the search, and returns their cost. Nested ones count once.
function markMatches(boxes) {
  const matches = searcher();
  let cost = 0;
  let end = 0;
  for (const box of boxes) {
    const isName = box.depth > 0 && box.kind !== "pruned";
    box.isMatch = view.search !== "" && isName && matches(box.frame);
    if (box.isMatch && box.left >= end) {
      cost += box.value;
      end = box.left + box.width;
    }
  }
  return cost;
}

// The boxes that can be seen. Siblings come widest first, so those that are too narrow lie side by
// side at the end; one box stands for them, as a gap would pass for their caller's own cost. A wide
// pruned box, which always comes last, is drawn over it.
function* findVisible(boxes, focus, narrowest) {
  const gathered = new Set();
  for (const box of boxes) {
    if (box.left >= focus.left + focus.width || box.left + box.width <= focus.left) continue;
    if (box.width >= narrowest) {
      yield box;
    } else if (box.parent.width >= narrowest && !gathered.has(box.parent)) {
      const width = box.parent.free - box.left;
      gathered.add(box.parent);
      if (width >= narrowest) yield { ...box, kind: "narrow", width, index: box.parent.index };
    }
  }
}

function drawBox(box, focus, narrowest) {
  const left = Math.max(box.left, focus.left) - focus.left;
  const width = Math.min(box.width, focus.width);
  const [kind, tint] = colour(box);
  const div = element("div", { className: `frame ${kind}`, box, kind });
  if (width > 18 * narrowest && kind !== "narrow") div.append(box.frame.name);
  div.classList.toggle("above", box.depth < focus.depth);
  div.classList.toggle("match", box.isMatch && kind !== "narrow");
  div.style.cssText = `top: ${box.depth * ROW_HEIGHT}px; --tint: ${tint};
    left: ${(100 * left) / focus.width}%; width: ${(100 * width) / focus.width}%`;
  return div;
}

function drawFlame(event) {
  const boxes = (event.boxes ??= layOut(event));
  const focus = boxes[Number(view.zoom)] ?? boxes[0];
  const narrowest = (1.5 * focus.width) / $("flame").clientWidth;
  const matched = markMatches(boxes);
  const drawn = document.createDocumentFragment();
  let deepest = 0;
  for (const box of findVisible(boxes, focus, narrowest)) {
    drawn.append(drawBox(box, focus, narrowest));
    deepest = Math.max(deepest, box.depth);
  }

  drawLegend(new Set([...drawn.children].map((div) => div.kind)));
  $("flame").replaceChildren(boxes[0].width ? drawn : "Nothing was counted.");
  $("flame").style.height = (deepest + 1) * ROW_HEIGHT + "px";
  $("flame").classList.toggle("searching", view.search !== "");
  $("flame-title").textContent = `${event.description} (${event.name})`;
  $("reset").disabled = focus === boxes[0];

  const pruned = boxes.filter((box) => box.frame.kind === "pruned");
  const prunedValue = pruned.reduce((sum, box) => sum + box.value, 0);
  $("matches").textContent = view.search &&
    `${prunedValue ? "at least " : ""}${percent(matched, event.total)} matches`;
  $("pruning").textContent = pruned.length
    ? `Pruned: stacks under ${exact(event.threshold)} ${event.unit} end in hatched boxes, which ` +
      `hold ${percent(prunedValue, event.total)} of the total. The tables count everything.`
    : "Click a box to zoom in on it.";
  if (event.ofCode) $("pruning").append(" Inlined code may be counted in its host's box.");
}

function drawLegend(kinds) {
  $("legend").replaceChildren(profile.before ? "A box is as wide as before plus after." : "");
  for (const [className, text] of Object.entries(LEGEND)) {
    if (kinds.has(className)) $("legend").append(element("i", { className }), text);
  }
}

// ---- The timeline ----

// Round numbers from 0 to `limit`, which part it into no more than `count` whole steps.
function ticks(limit, count, base) {
  const least = Math.max(1, limit / Math.max(1, count));
  const power = base ** Math.floor(Math.log(least) / Math.log(base));
  const step = [1, 2, 5, 10].map((times) => times * power).find((size) => size >= least);
  return Array.from({ length: Math.floor(limit / step) + 1 }, (_, index) => index * step);
}

function drawTimeline() {
  const runs = [profile.before?.timeline, profile.timeline];
  const { timeline } = profile;
  $("heap").hidden = !timeline;
  if (!timeline) return;

  const svg = $("timeline");
  const [left, right, top, bottom] = [64, svg.clientWidth - 8, 10, svg.clientHeight - 22];
  const duration = Math.max(1, ...runs.map((run) => run?.duration ?? 0));
  const highest = Math.max(1, ...runs.map((run) => run?.peakBytes ?? 0));
  const x = (time) => left + ((right - left) * time) / duration;
  const y = (bytes) => bottom - ((bottom - top) * bytes) / highest;
  const steps = (run) => run.samples.map(([time, bytes]) => `H${x(time)}V${y(bytes)}`).join("");

  svg.replaceChildren();
  for (const bytes of ticks(highest, 4, 2)) {
    svg.append(
      shape("line", { x1: left, x2: right, y1: y(bytes), y2: y(bytes) }),
      shape("text", { x: left - 8, y: y(bytes) + 4, "text-anchor": "end" }, short(bytes, "bytes")));
  }
  for (const time of ticks(duration, (right - left) / 130, 10).filter((t) => x(t) < right - 20)) {
    const place = { x: x(time), y: bottom + 17, "text-anchor": time ? "middle" : "start" };
    svg.append(shape("text", place, time ? short(time) : "0 instructions"));
  }
  for (const run of runs.filter(Boolean)) {
    const d = `M${left} ${bottom}${steps(run)}H${x(run.duration)}V${bottom}`;
    svg.append(shape("path", { d, class: run === timeline ? "" : "before" }));
  }
  svg.append(shape("circle", { cx: x(timeline.peakTime), cy: y(timeline.peakBytes), r: 4 }));
  $("peak").textContent = `Peak: ${exact(timeline.peakBytes)} bytes after ` +
    `${exact(timeline.peakTime)} instructions.${runs[0] ? " The dashed line is before." : ""}` +
    (timeline.hasMore ? " This is the whole heap, before the filters." : "");

  svg.onmousemove = (pointer) => {
    const [time, bytes] = timeline.samples.findLast(([t]) => x(t) <= pointer.offsetX) ?? [0, 0];
    showTip(pointer, `${exact(bytes)} bytes live`, `after ${exact(time)} instructions`);
  };
}

// ---- The tables ----

// A figure that is left out is 0, and one that is null is unknown.
const known = (figure = 0) => figure ?? NaN;

// A numeric column has `read`, which takes a row or its `before`; a text column has `text`.
function columnsOf(table, event) {
  const figure = (title, field, { name, unit, total }) =>
    ({ title, unit, total, read: (row) => known(row?.[field]?.[name]) });
  const text = (title, field) =>
    table.rows.some((row) => row[field]) ? [{ title, text: (row) => row[field] ?? "" }] : [];
  const isShown = (e) => HEAP_COLUMNS.includes(e.name) || (e === event && !e.ofCode);
  const figures = table.ofHeap
    ? profile.events.filter(isShown).map((e) => ({ ...figure(e.label, "self", e), first: e === event }))
    : [figure("Self", "self", event), figure("Inclusive", "inclusive", event),
       { title: "Calls", read: (row) => known(row?.calls) }];
  return [...text("Name", "name"), ...text("Place", "place"), ...text("Type", "type"), ...figures];
}

function drawCell(row, column) {
  const cell = drawValue(row, column);
  if (column.title === "Inclusive" && (row.inexact || row.before?.inexact)) {
    cell.prepend("? ");
    cell.title += `, but it may be far off: ${row.inexact ?? row.before.inexact}`;
  }
  return cell;
}

function drawValue(row, column) {
  if (column.text) {
    const title = column.title === "Name" ? row.full ?? row.name : column.text(row);
    return element("td", { className: "text", title }, column.text(row));
  }
  const now = column.read(row);
  const before = column.read(row.before);
  if (Number.isNaN(now - before)) return element("td", { title: "unknown" }, "–");
  if (profile.before) {
    const title = `${exact(before)} → ${exact(now)}`;
    return element("td", { title, className: trend(now - before) },
      sign(now - before) + short(Math.abs(now - before), column.unit), " ",
      element("small", {}, growth(now, before)));
  }
  const cell = element("td", { title: exact(now), className: now ? "" : "nothing" },
    short(now, column.unit));
  if (column.title === "Calls" && row.inlined) {
    cell.append("+");
    cell.title += ", and an unknown number where it is inlined";
  }
  if (column.unit) {
    cell.append(" ", element("small", {}, now ? percent(now, column.total) : ""));
    cell.style.setProperty("--share", (100 * now) / column.total + "%");
  }
  return cell;
}

function drawTable(event) {
  const table = profile.tables.find((t) => t.title === view.table) ?? profile.tables[0];
  const columns = columnsOf(table, event);
  const reversed = view.sort.startsWith("-");
  const sorted = columns.find((column) => column.title === view.sort.replace("-", "")) ??
    columns.find((column) => column.first) ?? columns.find((column) => column.read);
  const size = (row) => Math.abs(sorted.read(row) - sorted.read(row.before)) || 0;
  const order = sorted.text
    ? (a, b) => sorted.text(a).localeCompare(sorted.text(b))
    : (a, b) => size(b) - size(a);
  const rows = table.rows.filter(searcher()).sort(reversed ? (a, b) => order(b, a) : order);

  const header = columns.map((column) => {
    const sort = (column === sorted && !reversed ? "-" : "") + column.title;
    const direction = Boolean(column.text) === reversed ? "descending" : "ascending";
    const ariaSort = column === sorted ? direction : null;
    return element("th", { className: column.text ? "text" : "", ariaSort },
      element("button", { onclick: () => change({ sort }) }, column.title));
  });
  const body = rows.slice(0, rowsShown).map((row) => {
    const cells = columns.map((column) => drawCell(row, column));
    cells[0].onclick = () => {
      search(row.full ?? row.name);
      $("search").scrollIntoView({ block: "nearest" });
    };
    return element("tr", {}, ...cells);
  });
  $("table").replaceChildren(
    element("thead", {}, element("tr", {}, ...header)), element("tbody", {}, ...body));

  $("tabs").replaceChildren(...profile.tables.map(({ title }) => element("button", {
    ariaPressed: title === table.title,
    onclick: () => change({ table: title, sort: "" }),
  }, title)));
  $("more").hidden = rows.length <= rowsShown;
  $("shown").textContent = `${exact(body.length)} of ${exact(rows.length)} ` +
    `${view.search && "matching "}${table.title.toLowerCase()}.` + (table.omitted
      ? ` Pruned: ${exact(table.omitted)} more are among the largest of no column.` : "");
}

// ---- The page ----

function drawEvents(chosen) {
  $("events").replaceChildren(...profile.events.map((event) => {
    const button = element("button", {
      name: event.name,
      title: `${event.name}: ${event.description}\n${exact(event.total)} ${event.unit}`,
      ariaPressed: event === chosen,
      onclick: () => change({ event: event.name, zoom: "0", sort: "" }),
    }, element("small", {}, event.label), element("b", {}, short(event.total, event.unit)));
    if (profile.before) {
      const className = trend(event.total - event.before);
      button.append(element("small", { className }, growth(event.total, event.before)));
    }
    return button;
  }));
}

function draw() {
  const event = currentEvent();
  $("tip").hidden = true;
  drawEvents(event);
  drawTable(event);
  drawTimeline();
  drawFlame(event);
}

function search(text) {
  $("search").value = text;
  change({ search: text });
}

document.title = `${profile.command} · vgprof`;
$("command").textContent = profile.command;
$("origin").textContent =
  profile.version + (profile.before ? ` · what changed since: ${profile.before.command}` : "");
$("notes").append(...profile.notes.map((note) => element("li", {}, note)));
$("search").oninput = () => change({ search: $("search").value });
$("reset").onclick = () => change({ zoom: "0" });
$("more").onclick = () => {
  rowsShown *= 4;
  drawTable(currentEvent());
};
$("flame").onclick = ({ target }) => target.box && change({ zoom: String(target.box.index) });
$("flame").onmousemove = (pointer) => {
  const { box } = pointer.target;
  $("tip").hidden = true;
  if (!box) return;
  if (box.kind === "narrow") return showTip(pointer, "Callees too narrow to draw", "Zoom in.");
  const { name, full, place, kind } = box.frame;
  const title = kind === "pruned" ? `${name}, each too small to keep` : full ?? name;
  showTip(pointer, title, place, ...describeBox(box, currentEvent()));
};
$("flame").onmouseleave = $("timeline").onmouseleave = () => ($("tip").hidden = true);
onkeydown = (press) => {
  if (press.key === "Escape") {
    view.zoom = "0";
    search("");
  } else if (press.key === "/" && document.activeElement !== $("search")) {
    press.preventDefault();
    $("search").select();
  }
};
onresize = draw;
onhashchange = followAddress;
followAddress();
