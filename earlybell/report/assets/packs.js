// The data lies in the page as gzipped packs, which are opened when a page first needs them.
const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
const opened = new Map();
const collator = new Intl.Collator(undefined, { numeric: true });

async function unpack(name) {
  const element = byId(`pack-${name}`) ?? (await parsed.then(() => byId(`pack-${name}`)));
  if (!element) return "{}";
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

function rowsOf(columns) {
  const names = Object.keys(columns);
  const rows = (columns[names[0]] ?? []).map((_, at) => {
    const row = {};
    for (const name of names) row[name] = columns[name][at];
    return row;
  });
  const order = (one, other) => one.place - other.place || collator.compare(one.course_id, other.course_id);
  return "place" in columns ? rows.sort(order) : rows;
}

/** A pack's tables, each a list of rows in the order of `place`, and then of course. */
function load(name) {
  const tables = (text) => Object.entries(JSON.parse(text)).map(([table, columns]) => [table, rowsOf(columns)]);
  if (!opened.has(name)) opened.set(name, unpack(name).then(tables).then(Object.fromEntries));
  return opened.get(name);
}
