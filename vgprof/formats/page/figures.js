// Writes numbers for people.

const exact = new Intl.NumberFormat("en").format;

const UNITS = {
  bytes: { step: 1024, plainBelow: 1024, names: [" B", " KiB", " MiB", " GiB", " TiB", " PiB"] },
  other: { step: 1000, plainBelow: 100000, names: ["", " k", " M", " G", " T", " P"] },
};

// Three digits, or four for 1,000 to 1,023 of a binary unit.
function short(value, unit) {
  const { step, plainBelow, names } = UNITS[unit] ?? UNITS.other;
  if (value < plainBelow) return exact(value) + names[0];
  let power = 0;
  for (; Math.round(value) >= step && power < names.length - 1; power++) value /= step;
  return exact(value >= 100 ? Math.round(value) : Number(value.toPrecision(3))) + names[power];
}

function amount(value, unit) {
  return `${exact(value)} ${value === 1 ? unit.replace(/((?<=ss|ch)e)?s$/, "") : unit}`;
}

function percent(part, whole) {
  const share = whole ? (100 * part) / whole : 0;
  return share > 0 && share < 0.05 ? "<0.1%" : share.toFixed(1) + "%";
}

const sign = (difference) => (difference > 0 ? "+" : difference < 0 ? "−" : "");
const trend = (difference) => (difference > 0 ? "more" : difference < 0 ? "less" : "nothing");
const signed = (difference, unit) => sign(difference) + short(Math.abs(difference), unit);

function growth(now, before) {
  if (now === before) return "same";
  if (!before || !now) return now ? "new" : "gone";
  return sign(now - before) + percent(Math.abs(now - before), before);
}

export { exact, short, amount, percent, trend, signed, growth };
