// Draws a tree of boxes, and lets the pointer and the keyboard move among them.
import { $, element, fill, scrollPane } from "./dom.js";
import { SITES, isComparison, weight } from "./profile.js";
import { hideTip, showTip } from "./tip.js";

const ROW_HEIGHT = 19; // --row in page.css
const NARROWEST = 1.5; // in pixels, as is the next
const NARROWEST_NAMED = 27;
const LEGEND = {
  own: "your code", library: "library", allocator: "allocator", type: "type", untyped: "untyped",
  grew: "grew", shrank: "shrank", narrow: "too narrow to draw", pruned: "pruned", match: "match",
};

// Where each box that can be seen lies, with `left` and `width` as shares of the graph's width. In
// a comparison a box is as wide as both its costs together, so that what vanished has a place.
function layOut(focus, pixels) {
  const above = [];
  for (let box = focus.parent; box; box = box.parent) above.push(box);
  const spots = above.reverse().map((box, depth) => ({ box, depth, left: 0, width: 1 }));
  spots.push({ box: focus, depth: above.length, left: 0, width: 1 });
  for (let index = above.length; index < spots.length; index++) {
    const { box: parent, depth, left: start, narrow: isNarrow } = spots[index];
    let left = start;
    const narrow = [];
    for (const box of isNarrow ? [] : parent.children) {
      const width = weight(box) / weight(focus);
      if (width * pixels < NARROWEST) {
        narrow.push(box);
      } else {
        spots.push({ box, depth: depth + 1, left, width });
        left += width;
      }
    }
    // One spot stands for them, as a gap would pass for their caller's own cost.
    const width = narrow.reduce((total, box) => total + weight(box), 0) / weight(focus);
    if (width * pixels >= NARROWEST) {
      spots.push({ box: parent, depth: depth + 1, left, width, narrow });
    }
  }
  return spots;
}

function nameBox({ row, gap }) {
  if (!row) return gap ?? "all";
  return row.table === SITES && row.place ? `${row.name} ${row.place}` : row.name;
}

function colour({ box, narrow }) {
  if (narrow) return ["narrow", 0];
  if (box.gap) return ["pruned", 0];
  if (isComparison && box.value !== box.before) {
    const tint = Math.abs(box.value - box.before) / Math.max(box.value, box.before);
    return [box.value > box.before ? "grew" : "shrank", Math.sqrt(tint)];
  }
  if (isComparison || !box.row) return ["root", 0];
  let hash = 0;
  for (const letter of box.row.name.slice(0, 40)) hash = (hash * 31 + letter.charCodeAt(0)) % 97;
  return [box.isInAllocator ? "allocator" : box.row.kind, hash / 97];
}

function drawSpot(spot, pixels, marks) {
  const [kind, tint] = colour(spot);
  const div = element("div", { className: `frame ${kind}`, tabIndex: -1, role: "button", spot });
  div.dataset.role = "box";
  if (spot.narrow) div.ariaLabel = "too narrow to draw";
  else if (spot.width * pixels > NARROWEST_NAMED) div.append(nameBox(spot.box));
  else div.ariaLabel = nameBox(spot.box);
  for (const [name, { has, holds }] of Object.entries(marks)) {
    if (spot.narrow ? spot.narrow.some(holds) : has(spot.box)) div.classList.add(name);
  }
  div.style.cssText = `top: ${spot.depth * ROW_HEIGHT}px; --tint: ${tint};
    left: ${100 * spot.left}%; width: ${100 * spot.width}%`;
  return div;
}

function drawLegend(divs) {
  const kinds = new Set(divs.flatMap((div) => [...div.classList]));
  fill($("legend"), [
    isComparison && "A box is as wide as before plus after.",
    ...Object.entries(LEGEND).filter(([kind]) => kinds.has(kind)).map(([className, text]) =>
      element("span", {}, element("i", { className }), text)),
  ]);
}

// `marks` gives class names to boxes: each is { has, holds }, which test a box, and a box with all
// below it.
function drawFlame(focus, marks) {
  const pixels = $("flame").clientWidth;
  const spots = weight(focus) ? layOut(focus, pixels) : [];
  const divs = spots.map((spot) => drawSpot(spot, pixels, marks));
  const zoomed = divs.findIndex((div) => div.spot.box === focus);
  divs.slice(0, zoomed).forEach((div) => div.classList.add("above"));
  if (divs.length) divs[zoomed].tabIndex = 0;
  fill($("flame"), divs.length ? divs : ["Nothing was counted."]);
  $("flame").style.height = ((spots.at(-1)?.depth ?? 0) + 1) * ROW_HEIGHT + "px";
  drawLegend(divs);
}

// Scrolls to the widest box that has the class, or else to the one that is zoomed in on.
function revealBox(className) {
  const marked = className ? [...$("flame").querySelectorAll(`.${className}:not(.above)`)] : [];
  const target = marked.sort((a, b) => b.spot.width - a.spot.width)[0] ??
    $("flame").querySelector("[tabindex='0']");
  if (target) scrollPane($("flame-view"), target, 0.2, 0.75);
}

// The box that an arrow key leads to.
function findNext({ spot }, key) {
  const steps = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: 0, ArrowRight: 0 };
  const row = [...$("flame").children].filter((div) => div.spot.depth === spot.depth + steps[key]);
  const middle = (other) => other.left + other.width / 2;
  const spans = (outer, inner) =>
    outer.left <= middle(inner) && middle(inner) <= outer.left + outer.width;
  if (key === "ArrowUp") return row.find((div) => spans(div.spot, spot));
  if (key === "ArrowDown") return row.find((div) => spans(spot, div.spot));
  return row[row.findIndex((div) => div.spot === spot) + (key === "ArrowLeft" ? -1 : 1)];
}

// `choose` takes the box that was clicked, and `describe` gives the lines of a box's tip.
function listenToFlame(choose, describe) {
  const explain = (point, { box, narrow }) =>
    showTip(point, narrow ? ["Boxes too narrow to draw", "Zoom in."] : describe(box));
  $("flame").onclick = ({ target }) => target.spot && choose(target.spot.box);
  $("flame").onmousemove = (pointer) =>
    (pointer.target.spot ? explain(pointer, pointer.target.spot) : hideTip());
  $("flame").onmouseleave = hideTip;
  $("flame").addEventListener("focusout", hideTip);
  $("flame").onkeydown = (press) => {
    if (press.altKey || press.ctrlKey || press.metaKey) return;
    if (press.key === "Enter" || press.key === " ") {
      press.preventDefault();
      choose(press.target.spot.box);
    } else if (press.key.startsWith("Arrow")) {
      press.preventDefault();
      const next = findNext(press.target, press.key) ?? press.target;
      press.target.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
      const { left, bottom } = next.getBoundingClientRect();
      explain({ clientX: left, clientY: bottom - 12 }, next.spot);
    }
  };
}

export { nameBox, drawFlame, revealBox, listenToFlame };
