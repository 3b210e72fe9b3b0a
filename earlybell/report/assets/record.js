// The part of a student's page that is on record.

/** An official or rounded figure is shown as it is. Any other has two decimals, unless 1.996 would then pass for 2. */
function mark(row, name) {
  const value = row[name];
  if (value == null) return "–";
  const rounded = value.toFixed(scale.decimals);
  const misleads = row.is_official || Number.isInteger(+rounded);
  return misleads && +rounded !== value ? String(value) : rounded;
}

function recordOf({ path, grades, dimensions }, course) {
  if (!path.length) return null;
  const usesPoints =
    path.some((row) => row.term_gpa != null) && !(scale.uses_scores && path.some((row) => row.term_average != null));
  const [unit, key] = usesPoints ? ["GPA", "gpa"] : ["average", "average"];
  const last = path.findLast((row) => !row.is_provisional) ?? path.at(-1);
  const careers = [...new Set(path.map((row) => row.career))];
  const termOf = (row) =>
    [row.term, careers.length > 1 && row.career, row.is_provisional && "(provisional)"].filter(Boolean).join(" ");
  const standing = (row) => (row.standing ? sentence(row.standing) : "–");
  const doubts = [
    last.is_estimated && "The cumulative GPA is a mean of term GPAs.",
    last.has_partial_history && !last.is_official && "Earlier terms were not loaded, so the totals cover only a part.",
    last.is_incomplete && "A row of this student's was rejected, so the record may be incomplete.",
  ].filter(Boolean);
  const terms = [
    { title: "Term", text: true, cell: termOf },
    { title: sentence(unit), cell: (row) => mark(row, `term_${key}`) },
    { title: "Cumulative", cell: (row) => mark(row, `cumulative_${key}`) },
    { title: "Credits earned", cell: (row) => `${count(row.credits_earned)} of ${count(row.credits_attempted)}` },
    { title: "Standing", cell: standing },
  ];
  const results = [
    { title: "Course", text: true, cell: course },
    { title: "Term", cell: (row) => row.term },
    {
      title: "Grade",
      cell: (row) => [
        row.sitting !== "regular" && h("small", `${row.sitting} `),
        h(row.outcome === "failed" ? "b.flag" : "span", row.grade),
      ],
    },
  ];
  return [
    h(
      "div.grid.figures",
      tile(standing(last), `standing after ${termOf(last)}`),
      tile(mark(last, `cumulative_${key}`), `cumulative ${unit}`),
      tile(count(last.cumulative_credits), "credits earned"),
      tile(count(last.failed_credits), "failed credits not made good"),
    ),
    doubts.length > 0 && h("p.caution", doubts.join(" ")),
    h(
      "div.grid",
      path.length > 1 && card(`${sentence(unit)} by term`, pathChart(path, careers, key)),
      dimensions.length > 0 && card("Against classmates, by kind of course", dimensionsChart(dimensions)),
      card("Terms", simpleTable(terms, path)),
      grades.length > 0 && card("Latest grades", simpleTable(results, grades)),
    ),
  ];
}

function pathChart(path, careers, key) {
  const traces = careers.flatMap((career) => {
    const rows = path.filter((row) => row.career === career);
    const trace = (name, colour) => ({
      ...line(
        careers.length > 1 ? `${sentence(name)}, ${career}` : sentence(name),
        rows.map((row) => row.term),
        rows.map((row) => row[`${name}_${key}`]),
        colour,
      ),
      connectgaps: true,
    });
    return [trace("term", "#56a8d6"), trace("cumulative", INK)];
  });
  const [worst, best] = [scale.worst_grade, scale.best_grade];
  const marks = traces.flatMap((trace) => trace.y).filter((value) => value != null);
  const isOnScale =
    best != null &&
    scale.uses_scores === (key === "average") &&
    marks.every((value) => (value - worst) * (best - value) >= 0);
  return chart(h("div.chart"), "The figures of the table of terms", traces, {
    x: termAxis(path.map((row) => row.term)),
    y: isOnScale ? { range: [worst, best + (best - worst) / 40] } : { rangemode: "tozero" },
    hovermode: "x unified",
    height: 230,
  });
}

function dimensionsChart(dimensions) {
  const order = ["quantitative", "language", "major", "practical", "general"];
  const scores = order.map((name) => dimensions.find((row) => row.dimension === name)?.score ?? null);
  const names = order.map((name, at) => words.dimensions[name] + (scores[at] == null ? " (none yet)" : ""));
  const reach = Math.max(2, ...scores.map((score) => Math.ceil(Math.abs(score))));
  const bars = {
    type: "bar",
    orientation: "h",
    x: scores,
    y: names,
    width: 0.55,
    marker: { color: scores.map((score) => (score < 0 ? "#66717e" : BLUE)) },
    hovertemplate: "%{x:+.1f} standard deviations<extra></extra>",
  };
  return chart(h("div.chart"), names.map((name, at) => `${name}: ${fixed(scores[at])}`).join("; "), [bars], {
    x: {
      range: [-reach, reach],
      zeroline: true,
      zerolinecolor: MUTED,
      title: { text: "Standard deviations ahead", font: { size: 12 } },
    },
    y: { type: "category", categoryarray: names, range: [4.5, -0.5] },
    height: 230,
  });
}
