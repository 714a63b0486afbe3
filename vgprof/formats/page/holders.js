// The section on what keeps the live blocks alive.
import { shareCell } from "./cells.js";
import { $, button, element, fill, keepingFocus } from "./dom.js";
import { amount, exact, short } from "./figures.js";
import { drawMention, nameMention } from "./mentions.js";
import { isComparison, profile } from "./profile.js";
import { change, view } from "./view.js";

const OPEN_SHARE = 0.02; // a branch that holds less is closed at first
const INDENTED_LEVELS = 16;

for (const { rows } of profile.holders) {
  const path = [];
  rows.forEach((row, index) => {
    Object.assign(row, { index, parent: path[row.depth - 1] });
    if (row.parent) row.parent.hasChildren = true;
    path[row.depth] = row;
  });
}

function drawLine(row, moment, isOpen, isSelected, toggle) {
  const opener = row.hasChildren
    ? button(`open ${row.index}`, toggle,
      { className: "link opener", ariaExpanded: isOpen, ariaLabel: `What ${row.name} holds` })
    : element("span", { className: "opener" });
  const name = row.type ? drawMention(`held ${row.index}`, row.type, "peakB", row.name) : row.name;
  const holder = element("td", { className: "text holder", title: row.name + row.remark },
    opener, name, element("small", {}, row.remark));
  holder.style.setProperty("--depth", Math.min(row.depth, INDENTED_LEVELS));
  const title = row.site ? nameMention(row.site) : "";
  const site = element("td", { className: "text place", title },
    row.site && drawMention(`site ${row.index}`, row.site, "peakB"), row.more && " and others");
  return element("tr", { ariaCurrent: isSelected }, holder, site,
    shareCell(row.bytes, { unit: "bytes", total: moment.bytes }),
    element("td", { className: "extra", title: exact(row.blocks) }, short(row.blocks)));
}

function drawHolders(scene) {
  const moment = profile.holders[Number(view.moment)] ?? profile.holders[0];
  $("holders").hidden = !moment;
  if (!moment) return;

  const isSelected = (row) =>
    Boolean(row.type) && [row.type.key, row.site.key].includes(scene.selected?.key);
  const leading = new Set();
  for (const row of moment.rows.filter(isSelected)) {
    for (let above = row.parent; above && !leading.has(above); above = above.parent) {
      leading.add(above);
    }
  }
  const open = new Set();
  const lines = moment.rows.flatMap((row) => {
    if (row.parent && !open.has(row.parent)) return [];
    const isOpen = row.isOpen ?? (leading.has(row) || row.bytes >= OPEN_SHARE * moment.bytes);
    if (isOpen) open.add(row);
    return drawLine(row, moment, isOpen, isSelected(row), () => {
      row.isOpen = !isOpen;
      keepingFocus(() => drawHolders(scene));
    });
  });
  const headings = { "Holder, then what it holds": "text", Site: "text place", Held: "",
    Blocks: "extra" };
  fill($("holder-tree"), [element("tr", {}, ...Object.entries(headings).map(([title, className]) =>
    element("th", { className }, title))), ...lines]);

  fill($("moments"), profile.holders.map((each, index) =>
    button(`moment ${index}`, () => change({ moment: String(index) }),
      { ariaPressed: each === moment }, each.title)));
  $("held").textContent = [
    `Live ${moment.title}${isComparison ? " of the later run" : ""}: ` +
      `${amount(moment.bytes, "bytes")}.`,
    "Held is what would become unreachable if the row let go.",
    moment.omitted && `Pruned: ${exact(moment.omitted)} smaller rows.`,
  ].filter(Boolean).join(" ");
}

export { drawHolders };
