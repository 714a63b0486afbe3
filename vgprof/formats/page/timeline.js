// The section of the live heap over the run of one process.
import { $, button, element, fill, shape } from "./dom.js";
import { exact, short } from "./figures.js";
import { listSamples, listSplits } from "./layers.js";
import { drawMention, nameMention } from "./mentions.js";
import { profile } from "./profile.js";
import { hideTip, showTip } from "./tip.js";
import { change, view } from "./view.js";

const { processes, omitted, footprint } = profile.timelines;

// Round numbers from 0 to `limit`, which part it into no more than `count` whole steps.
function ticks(limit, count, base) {
  const least = Math.max(1, limit / Math.max(1, count));
  const power = base ** Math.floor(Math.log(least) / Math.log(base));
  const step = [1, 2, 5, 10].map((times) => times * power).find((size) => size >= least);
  return Array.from({ length: Math.floor(limit / step) + 1 }, (_, index) => index * step);
}

// The same process in the baseline: the only one, or the one with that command.
function findBefore(run) {
  const earlier = profile.before?.timelines.processes ?? [];
  if (earlier.length === 1 && processes.length === 1) return earlier[0];
  const alike = (other) => other.command === run.command;
  return earlier.filter(alike)[processes.filter(alike).indexOf(run)];
}

function drawAxes({ left, right, bottom, x, y, duration, highest }) {
  return [
    ...ticks(highest, 4, 2).flatMap((bytes) => [
      shape("line", { x1: left, x2: right, y1: y(bytes), y2: y(bytes) }),
      shape("text", { x: left - 8, y: y(bytes) + 4, "text-anchor": "end" }, short(bytes, "bytes")),
    ]),
    ...ticks(duration, (right - left) / 130, 10).filter((t) => x(t) < right - 20).map((time) =>
      shape("text", { x: x(time), y: bottom + 17, "text-anchor": time ? "middle" : "start" },
        time ? short(time) : "0 instructions")),
  ];
}

function makeScale(runs, tops) {
  const { width, height } = $("timeline").getBoundingClientRect();
  const [left, top] = [64, 10];
  const [right, bottom] = [Math.max(left + 1, width - 8), Math.max(top + 1, height - 22)];
  const duration = Math.max(1, ...runs.map((run) => run.duration));
  const highest = Math.max(1, ...runs.map((run) => run.peakBytes), ...tops);
  const x = (time) => left + ((right - left) * time) / duration;
  const y = (bytes) => bottom - ((bottom - top) * bytes) / highest;
  return { left, right, bottom, x, y, duration, highest };
}

function drawCurve(run, { left, bottom, x, y }, className) {
  const steps = listSamples(run).map(({ time, bytes }) => `H${x(time)}V${y(bytes)}`).join("");
  return shape("path", { d: `M${left} ${bottom}${steps}H${x(run.duration)}V${bottom}`,
    class: className });
}

// Gives each layer its `floor` and `top` at each time, and its colour. Empty ones are left out.
function stack({ times, layers }) {
  let floor = times.map(() => 0);
  return layers.filter(({ bytes }) => bytes.some(Boolean)).map((layer, index) => {
    const top = floor.map((below, at) => below + layer.bytes[at]);
    const stacked = { ...layer, floor, top, colour: layer.isRest ? "rest" : `colour-${index}` };
    floor = top;
    return stacked;
  });
}

// A layer is known only at `times`, and keeps its height in between.
function drawLayer({ floor, top, colour, key }, times, end, { x, y }, selected) {
  const points = (heights) => heights.flatMap((bytes, at) =>
    [times[at], times[at + 1] ?? end].map((time) => `${x(time)},${y(bytes)}`));
  return shape("polygon", {
    points: [...points(top), ...points(floor).reverse()].join(" "),
    class: `${colour} ${key && key === selected?.key ? "selected" : ""}`,
  });
}

function describeFootprint() {
  const { mapped, resident, heap, overhead, program, stacks } = footprint;
  const parts = { blocks: heap, "allocator's overhead": overhead, "own mappings": program,
    "thread stacks": stacks };
  return `Mapped at the peak${processes.length > 1 ? " of each process, summed" : ""}: ` +
    short(mapped, "bytes") + (resident === null ? "" : ` (${short(resident, "bytes")} resident)`) +
    Object.entries(parts).filter(([, bytes]) => bytes)
      .map(([name, bytes], index) => ` ${index ? "+" : "="} ${name} ${short(bytes, "bytes")}`)
      .join("") + ".";
}

function listenToPointer(run, times, layers, { x }) {
  const samples = listSamples(run);
  $("timeline").onpointermove = $("timeline").onclick = (pointer) => {
    const offset = pointer.clientX - $("timeline").getBoundingClientRect().left;
    const { time = 0, bytes = 0 } = samples.findLast((each) => x(each.time) <= offset) ?? {};
    const at = times.findLastIndex((each) => x(each) <= offset);
    const parts = layers.filter((layer) => layer.bytes[at]).reverse()
      .map((layer) => `${short(layer.bytes[at], "bytes")}: ${nameMention(layer)}`);
    showTip(pointer, [`${exact(bytes)} bytes live`, `after ${exact(time)} instructions`,
      parts.length && times[at] !== time && `At ${exact(times[at])}:`, ...parts]);
  };
}

function drawTimeline({ selected }) {
  const run = processes[Number(view.process)] ?? processes[0];
  $("heap").hidden = !run;
  if (!run) return;
  const before = findBefore(run);
  const splits = listSplits(run);
  const chosen = Object.hasOwn(splits, view.split) ? view.split : Object.keys(splits)[0];
  const split = splits[chosen]?.() ?? { times: [], layers: [] };
  const layers = stack(split);
  const scale = makeScale(before ? [run, before] : [run], layers.at(-1)?.top ?? []);
  fill($("timeline"), [
    ...drawAxes(scale),
    // The curve has more samples than the parts of the heap have, which must not reach above it.
    shape("clipPath", { id: "under-curve" }, drawCurve(run, scale, "")),
    shape("g", split.isOfHeap ? { "clip-path": "url(#under-curve)" } : {},
      ...layers.map((layer) => drawLayer(layer, split.times, run.duration, scale, selected))),
    before && drawCurve(before, scale, "before"),
    drawCurve(run, scale, layers.length ? "outline" : ""),
    shape("circle", { cx: scale.x(run.peakTime), cy: scale.y(run.peakBytes), r: 4 }),
  ]);
  listenToPointer(run, split.times, layers, scale);

  fill($("splits"), Object.keys(splits).map((title) =>
    button(`split ${title}`, () => change({ split: title }), { ariaPressed: title === chosen },
      title)));
  fill($("layers"), layers.map((layer) => element("span", {},
    element("i", { className: layer.colour }), drawMention(`layer ${layer.key}`, layer, "peakB"))));
  $("process").selectedIndex = processes.indexOf(run);
  $("peak").textContent = [
    `Peak: ${exact(run.peakBytes)} bytes after ${exact(run.peakTime)} instructions.`,
    before && "The dashed line is before.",
    run.hasMore && "This is the whole heap, before the filters.",
    omitted && `Pruned: ${exact(omitted)} more processes have lower peaks.`,
    footprint && describeFootprint(),
  ].filter(Boolean).join(" ");
}

$("timeline").onmouseleave = hideTip;
$("process").hidden = processes.length < 2;
$("process").onchange = () => change({ process: String($("process").selectedIndex) });
fill($("process"), processes.map(({ pid, command, peakBytes }) =>
  element("option", {}, `${short(peakBytes, "bytes")} · ${pid} · ${command.slice(0, 200)}`)));

export { drawTimeline };
