// Finds rows by what the page shows of them: the name, the place, and a site's types.

const textsOf = (row) => [row.name, row.place, ...(row.types ?? []).map((type) => type.name)];

// One that matches the empty text, as `operator||` does, would match every row.
function compile(text) {
  try {
    const pattern = new RegExp(text, "i");
    return pattern.test("") ? null : pattern;
  } catch {
    return null;
  }
}

// The rows that have `text` in any letter case; if none has, those that it matches as a regular
// expression. With no text it is null.
function findRows(lens, text) {
  if (!text) return null;
  const rows = lens.tables.flat();
  const choose = (test) => rows.filter((row) => textsOf(row).some((each) => each && test(each)));
  const lower = text.toLowerCase();
  const plain = choose((each) => each.toLowerCase().includes(lower));
  const pattern = compile(text);
  return new Set(plain.length || !pattern ? plain : choose((each) => pattern.test(each)));
}

export { findRows };
