// The section of the live heap over the run of one process.
import { $, element, fill, shape } from "./dom.js";
import { exact, short } from "./figures.js";
import { profile, unpack } from "./profile.js";
import { hideTip, showTip } from "./tip.js";
import { change, view } from "./view.js";

const { processes, omitted } = profile.timelines;

// Round numbers from 0 to `limit`, which part it into no more than `count` whole steps.
function ticks(limit, count, base) {
  const least = Math.max(1, limit / Math.max(1, count));
  const power = base ** Math.floor(Math.log(least) / Math.log(base));
  const step = [1, 2, 5, 10].map((times) => times * power).find((size) => size >= least);
  return Array.from({ length: Math.floor(limit / step) + 1 }, (_, index) => index * step);
}

function listSamples(run) {
  const numbers = unpack(run.samples);
  return Array.from({ length: numbers.length / 2 }, (_, index) =>
    ({ time: numbers[2 * index], bytes: numbers[2 * index + 1] }));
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

function makeScale(runs) {
  const { width, height } = $("timeline").getBoundingClientRect();
  const [left, top] = [64, 10];
  const [right, bottom] = [Math.max(left + 1, width - 8), Math.max(top + 1, height - 22)];
  const duration = Math.max(1, ...runs.map((run) => run.duration));
  const highest = Math.max(1, ...runs.map((run) => run.peakBytes));
  const x = (time) => left + ((right - left) * time) / duration;
  const y = (bytes) => bottom - ((bottom - top) * bytes) / highest;
  return { left, right, bottom, x, y, duration, highest };
}

function drawCurve(run, { left, bottom, x, y }, className) {
  const steps = listSamples(run).map(({ time, bytes }) => `H${x(time)}V${y(bytes)}`).join("");
  return shape("path", { d: `M${left} ${bottom}${steps}H${x(run.duration)}V${bottom}`,
    class: className });
}

function drawTimeline() {
  const run = processes[Number(view.process)] ?? processes[0];
  $("heap").hidden = !run;
  if (!run) return;
  const before = findBefore(run);
  const scale = makeScale(before ? [run, before] : [run]);
  fill($("timeline"), [
    ...drawAxes(scale),
    before && drawCurve(before, scale, "before"),
    drawCurve(run, scale, ""),
    shape("circle", { cx: scale.x(run.peakTime), cy: scale.y(run.peakBytes), r: 4 }),
  ]);
  $("process").selectedIndex = processes.indexOf(run);
  $("peak").textContent = [
    `Peak: ${exact(run.peakBytes)} bytes after ${exact(run.peakTime)} instructions.`,
    before && "The dashed line is before.",
    run.hasMore && "This is the whole heap, before the filters.",
    omitted && `Pruned: ${exact(omitted)} more processes have lower peaks.`,
  ].filter(Boolean).join(" ");

  const samples = listSamples(run);
  $("timeline").onpointermove = $("timeline").onclick = (pointer) => {
    const offset = pointer.clientX - $("timeline").getBoundingClientRect().left;
    const { time = 0, bytes = 0 } = samples.findLast((each) => scale.x(each.time) <= offset) ?? {};
    showTip(pointer, [`${exact(bytes)} bytes live`, `after ${exact(time)} instructions`]);
  };
}

$("timeline").onmouseleave = hideTip;
$("process").hidden = processes.length < 2;
$("process").onchange = () => change({ process: String($("process").selectedIndex) });
fill($("process"), processes.map(({ pid, command, peakBytes }) =>
  element("option", {}, `${short(peakBytes, "bytes")} · ${pid} · ${command.slice(0, 200)}`)));

export { drawTimeline };
