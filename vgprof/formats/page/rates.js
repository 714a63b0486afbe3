// The miss rates of a profile with simulations.
import { element } from "./dom.js";
import { exact, percent, trend } from "./figures.js";
import { isComparison, measure, profile, sum } from "./profile.js";

const findEvents = (names) => names.map((name) => profile.events.find((e) => e.name === name));

// Those whose events the page has.
const rates = profile.rates
  .map((rate) => ({ ...rate, misses: findEvents(rate.misses), tries: findEvents(rate.tries) }))
  .filter(({ misses, tries }) => [...misses, ...tries].every(Boolean));

// The rate as a measure from 0 to 1, and as text. `read` gives the measure of an event.
function findRate(rate, read) {
  const [misses, tries] = [sum(rate.misses.map(read)), sum(rate.tries.map(read))];
  const sides = isComparison ? ["before", "value"] : ["value"];
  const write = (each) => sides.map(each).join(" → ");
  return {
    value: misses.value / tries.value || 0,
    before: misses.before / tries.before || 0,
    text: write((side) => (tries[side] ? percent(misses[side], tries[side]) : "–")),
    title: `${write((side) => `${exact(misses[side])} of ${exact(tries[side])}`)} ${rate.what}`,
  };
}

const findRowRate = (rate, row, field) => findRate(rate, (event) => measure(row, field, event));

function rateCell(rate, row, field) {
  const { value, before, text, title } = findRowRate(rate, row, field);
  const isVisible = new Set(text.split(" → ")).size > 1;
  const className = isComparison ? trend(isVisible ? value - before : 0) : value ? "" : "nothing";
  return element("td", { title, className }, text);
}

const describeTotalRates = () => rates.map((rate) => {
  const { text } = findRate(rate, ({ total, before }) => ({ value: total, before }));
  return `${rate.label}: ${text} of ${rate.what}.`;
}).join(" ");

export { rates, findRowRate, rateCell, describeTotalRates };
