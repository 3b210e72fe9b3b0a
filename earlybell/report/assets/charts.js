const [INK, MUTED, RULE, BLUE, VIOLET, PALE] = ["#1c2430", "#59636e", "#e6e9ed", "#0072b2", "#6b4c9a", "#9cc7e0"];
let plotly;

/** The library takes longer to start than the rest of the page, so it waits for the first chart and the first paint. */
function chartLibrary() {
  return (plotly ??= unpack("plotly").then(async (code) => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    document.head.append(h("script", code));
    return window.Plotly;
  }));
}

// Plotly reads tags and entities in its labels.
const plain = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function chart(element, description, traces, { x = {}, y = {}, height = 260, ...layout } = {}) {
  const axis = { fixedrange: true, automargin: true, gridcolor: RULE, zeroline: false, ticklabelstandoff: 6 };
  element.role = "img";
  element.ariaLabel = description;
  element.style.height = `${height}px`;
  element.draw = async () => {
    const library = await chartLibrary();
    if (!element.offsetWidth) return;
    const width = element.offsetWidth;
    const look = {
      width,
      height,
      margin: { l: 8, r: 12, t: 8, b: 8 },
      font: { family: "system-ui, sans-serif", size: 12, color: MUTED },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
      xaxis: { ...axis, ...x },
      yaxis: { ...axis, ...y },
      ...layout,
    };
    await library.react(element, traces, look, { displayModeBar: false });
    // Paper has its own width, and printing waits for no redrawing.
    for (const svg of element.querySelectorAll(".main-svg")) svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    element.style.setProperty("--shape", width / height);
  };
  widths.unobserve(element);
  widths.observe(element);
  return element;
}

const widths = new ResizeObserver((entries) => {
  if (matchMedia("print").matches) return;
  for (const { target } of entries) target.offsetWidth ? target.draw() : target.isConnected || widths.unobserve(target);
});

const line = (name, x, y, color, dash = "solid") => ({
  name: plain(name),
  x: x.map(plain),
  y,
  mode: "lines+markers",
  line: { color, dash, width: 2 },
  marker: { size: dash === "solid" ? 7 : 10, symbol: dash === "solid" ? "circle" : "diamond" },
  cliponaxis: false,
});

/** At most six labels, ending with the latest term. */
function termAxis(terms) {
  const names = [...new Set(terms.map(plain))];
  const tickvals = names.filter((_, at) => (names.length - 1 - at) % Math.ceil(names.length / 6) === 0);
  return { type: "category", categoryarray: names, tickvals, showgrid: false };
}

function showTrends(holder) {
  const lines = JSON.parse(holder.firstElementChild.textContent);
  const nameOf = ({ grouped_by, group_name }) =>
    ({ all: "All students", program: `Programme: ${group_name}`, cohort: `Cohort: ${group_name}` })[grouped_by];
  const names = [...new Set(lines.map(nameOf))];
  const wholes = lines.filter((row) => row.grouped_by === "all");
  const figures = wholes.map(() => h("div.chart"));
  const choice = h(
    "select",
    { onchange: draw },
    names.map((name) => h("option", { value: name }, name)),
  );
  if (audience === "program") choice.value = names.at(-1);

  function draw() {
    wholes.forEach((whole, at) => {
      const own = lines.find((row) => row.target === whole.target && nameOf(row) === choice.value);
      const traces = [
        own !== whole && line("All students", whole.terms, whole.actual, "#b4bbc4"),
        own && line("Actual", own.terms, own.actual, BLUE),
        own && line("Expected", own.terms, own.expected, VIOLET, "dot"),
      ].filter(Boolean);
      const said = own?.terms.map(
        (term, i) => `${term}: ${percent(own.actual[i])}, expected ${percent(own.expected[i])}`,
      );
      chart(figures[at], said?.join("; ") ?? "Too few students", traces, {
        x: termAxis(whole.terms),
        y: { tickformat: ".0%", hoverformat: ".1%", rangemode: "tozero" },
        hovermode: "x unified",
      });
    });
  }

  const titles = { poor_term: "Had a poor next term", leaves: "Left without a degree" };
  const cards = wholes.map((whole, at) => h("figure.card", h("h3", titles[whole.target]), figures[at]));
  fill(holder, names.length > 1 && h("div.filters", h("label", "Show", choice)), h("div.grid", cards));
  draw();
}

function showCalibration(element) {
  const tenths = JSON.parse(element.dataset.calibration);
  const top = Math.min(1, 1.1 * Math.max(...tenths.flat()));
  const axis = (text) => ({ title: { text }, tickformat: top < 0.1 ? ".1%" : ".0%", range: [0, top] });
  const dots = {
    x: tenths.map(([expected]) => expected),
    y: tenths.map(([, actual]) => actual),
    mode: "markers",
    marker: { color: VIOLET, size: 9 },
    cliponaxis: false,
    hovertemplate: "Predicted %{x:.1%}, actual %{y:.1%}<extra></extra>",
  };
  const said = tenths.map(([expected, actual]) => `predicted ${percent(expected)}, actual ${percent(actual)}`);
  chart(element, said.join("; "), [dots], {
    x: axis("Predicted risk"),
    y: axis("Came true"),
    height: 290,
    shapes: [{ type: "line", x0: 0, y0: 0, x1: top, y1: top, layer: "below", line: { color: "#b4bbc4", width: 1 } }],
  });
}
