// The part of a student's page that is predicted.

function intervalBar({ predicted_grade, lower_grade, upper_grade }) {
  const at = (grade) => (100 * (grade - scale.worst_grade)) / (scale.best_grade - scale.worst_grade);
  const [from, to] = [at(lower_grade), at(upper_grade)].sort((one, other) => one - other);
  return h(
    "span.interval",
    { "aria-hidden": true },
    h("i.failing", { style: `width: ${at(scale.pass_mark)}%` }),
    h("i.likely", { style: `left: ${from}%; width: ${to - from}%` }),
    h("i.point", { style: `left: ${at(predicted_grade)}%` }),
  );
}

function predictionsOf({ risks, segment, courses }, course) {
  const targets = { poor_term: "risk of a poor next term", leaves: "risk of leaving without a degree" };
  const risk = (row) =>
    row.is_informed
      ? h(
          "div.card",
          h("b", chance(row.probability)),
          h("span", targets[row.target]),
          row.reasons && h("p", sentence(row.reasons)),
        )
      : tile("–", `${targets[row.target]}: not enough information`);
  const kind = (row) =>
    h(
      "div.card",
      h("b.name", row.segment_name),
      h("span", `nearest segment, with ${percent(row.membership)} membership`),
    );
  const has = (name) => courses.some((row) => row[name] != null);
  const grade = (value) => value.toFixed(Math.abs(scale.best_grade - scale.worst_grade) > 20 ? 0 : 1);
  const forecast = (row) =>
    row.predicted_grade == null
      ? h("small", "too uncertain to forecast")
      : [
          h("span.predicted", grade(row.predicted_grade)),
          h("small", ` (${grade(row.lower_grade)} to ${grade(row.upper_grade)})`),
        ];
  const ends =
    has("predicted_grade") &&
    h(
      "span.ends",
      h("span", scale.worst_grade),
      h("span", `pass mark ${scale.pass_mark}`),
      h("span", scale.best_grade),
    );
  const columns = [
    { title: "Course", text: true, cell: course },
    { title: "Term", text: true, cell: (row) => row.term },
    has("predicted_grade") && { title: "Grade (80% range)", cell: forecast },
    ends && { title: ends, cell: (row) => row.predicted_grade != null && intervalBar(row) },
    has("fail_probability") && {
      title: ["May fail,", h("br"), "by grades"],
      cell: (row) => h("span.predicted", chance(row.fail_probability)),
    },
    has("does_not_pass") && {
      title: ["May fail or drop,", h("br"), "by activity"],
      cell: (row) => h("span.predicted", chance(row.does_not_pass)),
    },
  ].filter(Boolean);
  return [
    risks.length + segment.length > 0 && h("div.grid.figures", risks.map(risk), segment.map(kind)),
    columns.length > 2 && h("div.card.scrolls", simpleTable(columns, courses)),
  ];
}
