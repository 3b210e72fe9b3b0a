// A column is {title, cell(row), key(row) to sort by, text: left-aligned, down: sorts from the largest first}.
const [PAGE_ROWS, PRINTED_ROWS] = [50, 1000];

const cellTag = (tag, column) => (column.text ? `${tag}.text.wraps` : tag);
const bodyRows = (columns, rows) =>
  rows.map((row) =>
    h(
      "tr",
      columns.map((column) => h(cellTag("td", column), column.cell(row))),
    ),
  );

function simpleTable(columns, rows) {
  const head = h(
    "tr",
    columns.map((column) => h(cellTag("th", column), column.title)),
  );
  return h("table", h("thead", head), h("tbody", bodyRows(columns, rows)));
}

function sorted(rows, key, sign) {
  const compare = (one, other) => (typeof one === "string" ? collator.compare(one, other) : one - other);
  const keyed = rows.map((row) => [key(row), row]);
  keyed.sort(([one], [other]) => (one == null) - (other == null) || (one == null ? 0 : sign * compare(one, other)));
  return keyed.map(([, row]) => row);
}

/** A sortable table that draws one page of its rows. Its `show(rows)` gives it new ones. */
function pagedTable(columns, noun) {
  let [given, rows, start, by, sign] = [[], [], 0, null, 1];
  const [body, status] = [h("tbody"), h("span", { role: "status" })];
  const heads = columns.map((column) =>
    h(cellTag("th", column), column.key ? h("button", { onclick: () => sort(column) }, column.title) : column.title),
  );
  const turn = (step) => () => {
    start += step;
    draw();
    element.scrollIntoView({ block: "start" });
  };
  const back = h("button", { onclick: turn(-PAGE_ROWS) }, "Previous");
  const next = h("button", { onclick: turn(PAGE_ROWS) }, "Next");
  const table = h("div.card.scrolls", h("table", h("thead", h("tr", heads)), body));
  const element = h("div", table, h("div.pager", status, back, next));

  function draw(from = start, most = PAGE_ROWS) {
    const shown = rows.slice(from, from + most);
    const none = h("tr", h("td.text", { colspan: columns.length }, `No ${noun} match.`));
    fill(body, shown.length ? bodyRows(columns, shown) : none);
    const range = shown.length < rows.length ? `${count(from + 1)} to ${count(from + shown.length)} of ` : "";
    status.textContent = `${sentence(noun)}: ${range}${count(rows.length)}`;
    [back.disabled, next.disabled] = [from === 0, from + most >= rows.length];
  }

  function sort(column) {
    [by, sign] = [column, column === by ? -sign : column.down ? -1 : 1];
    heads.forEach((head, at) => (head.ariaSort = columns[at] === by ? (sign > 0 ? "ascending" : "descending") : null));
    element.show(given);
  }

  element.show = (newRows) => {
    [given, rows, start] = [newRows, by ? sorted(newRows, by.key, sign) : newRows, 0];
    draw();
  };
  addEventListener("beforeprint", () => element.offsetWidth && draw(0, PRINTED_ROWS));
  addEventListener("afterprint", () => draw());
  return element;
}

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** The rows that hold every word of the query, in any order, case or accent. */
function search(rows, query, textsOf) {
  const wanted = folded(query)
    .split(/[\s,]+/)
    .filter(Boolean);
  if (!wanted.length) return rows;
  return rows.filter((row) => {
    row.searched ??= folded(textsOf(row).join(" "));
    return wanted.every((word) => row.searched.includes(word));
  });
}

function searchBox(placeholder, oninput) {
  return h("input", { type: "search", name: "q", placeholder, autocomplete: "off", spellcheck: "false", oninput });
}
