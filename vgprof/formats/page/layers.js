// Splits the live heap of one process into layers, which the timeline stacks.
//
// A split is { times, layers, isOfHeap }. A layer has a `name` and its `bytes` at each time, and is
// a mention if it has a `key`.
import { profile, unpack } from "./profile.js";

function listSamples(run) {
  const numbers = unpack(run.samples);
  return Array.from({ length: numbers.length / 4 }, (_, index) => {
    const [time, bytes, overhead, stacks] = numbers.slice(4 * index, 4 * index + 4);
    return { time, bytes, overhead, stacks };
  });
}

function splitByRows({ times, totals, layers }) {
  const named = layers.map((layer) => ({ ...layer, bytes: unpack(layer.bytes) }));
  const others = unpack(totals).map((total, index) =>
    Math.max(0, named.reduce((left, layer) => left - layer.bytes[index], total)));
  named.push({ name: "others", bytes: others, isRest: true });
  return { times: unpack(times), layers: named, isOfHeap: true };
}

function splitByUse(run) {
  const samples = listSamples(run);
  const names = { bytes: "blocks", overhead: "allocator's overhead", stacks: "stacks" };
  return {
    times: samples.map(({ time }) => time),
    layers: Object.entries(names).map(([field, name]) =>
      ({ name, bytes: samples.map((sample) => sample[field]) })),
  };
}

// The ways in which this run can be split: { title: a function that gives the split }.
function listSplits(run) {
  const ways = {
    "By site": run.sites && (() => splitByRows(run.sites)),
    "By type": run.types && (() => splitByRows(run.types)),
    "With overhead": profile.events.some(({ name }) => name === "mapB") && (() => splitByUse(run)),
  };
  return Object.fromEntries(Object.entries(ways).filter(([, split]) => split));
}

export { listSamples, listSplits };
