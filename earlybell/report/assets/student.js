// A student's page keeps what is on record and what is predicted in separate, differently drawn parts.
const tile = (value, label) => h("div.card", h("b", value), h("span", label));
const card = (title, ...content) => h("section.card", h("h3", title), content);
const part = (className, title, note, ...content) =>
  content.flat().some(Boolean) && h(`section.${className}`, h("h2", title), h("p", note), content);

async function showStudent(page, id) {
  const student = (await load("roll")).roll?.find((row) => row.student_id === id);
  if (!student) return fill(page, h("h1", { tabindex: -1 }, "This report has no such student"));
  const shard = Object.entries(await load(`shard-${student.shard}`));
  const own = Object.fromEntries(shard.map(([table, rows]) => [table, rows.filter((row) => row.student_id === id)]));
  const titles = new Map((await load("titles")).titles.map((course) => [course.course_id, course.title]));
  const course = (row) => [row.course_id, " ", h("small", titles.get(row.course_id))];
  const facts = [
    student.display && `id ${id}`,
    student.program,
    student.cohort && `entered ${student.cohort}`,
    student.adviser && `adviser: ${student.adviser}`,
    isAway(student) && `status: ${spaced(student.status)}`,
  ];
  const followUp = student.follow_up && [
    h("br"), h("b", "Last follow-up: "), `${spaced(student.follow_up)}, ${day(student.followed_up_on)}`,
  ];
  fill(
    page,
    h("h1", { tabindex: -1 }, nameOf(student)),
    h("p", sentence(facts.filter(Boolean).join(" · "))),
    student.next_step && h("p.next", h("b", "Next step: "), student.next_step, followUp),
    warningsOf(own.warnings, titles),
    part("record", "On record", "From the registrar's exports.", recordOf(own, course)),
    part("forecast", "Predicted", "Estimates from earlier students like this one. They are not grades or standing.",
      predictionsOf(own, course)),
    part("activity", "Weekly activity", "Days active in each week, with a line at the class's average.",
      activityOf(own.courses, course)),
  );
}

/** One row per course, since a course's warnings mostly share their reasons. */
function warningsOf(warnings, titles) {
  const [open, ended] = [warnings.filter((w) => w.is_open), warnings.filter((w) => !w.is_open)];
  const subjectOf = (w) => w.course_id ?? (w.kind === "standing" ? "On record" : "Outlook");
  const groups = [...new Set(open.map(subjectOf))].map((subject) => open.filter((w) => subjectOf(w) === subject));
  const subject = ([w]) => [h("b", subjectOf(w)), h("br"), h("small", titles.get(w.course_id))];
  const warning = (w) =>
    h("div.warning", levelPill(w.level, w.kind), h("span",
      warningTitle({ kind: w.kind, course_id: "" }).replace(/( in)? $/, ""), " ",
      w.probability != null && h("span.predicted", chance(w.probability)), " ",
      w.change === "new" ? h("span.tag.new", "New") : [changeTag(w), " ", h("small", `since ${day(w.first_raised_on)}`)]));
  const reasons = (group) => [...new Set(group.flatMap((w) => w.reasons.split("; ")))];
  const columns = [
    { title: "About", text: true, cell: subject },
    { title: "Warning and risk", text: true, cell: (group) => group.map(warning) },
    { title: "Why", text: true, cell: (group) => h("ul", reasons(group).map((reason) => h("li", sentence(reason)))) },
  ];
  const ending = (w) => h("li", `${warningTitle(w)}: ${w.resolved_because}, ${day(w.ended_on)}`);
  return [
    open.length ? h("div.card.scrolls.warnings", simpleTable(columns, groups)) : h("p.card", "No open warning."),
    ended.length > 0 && h("details", { open: open.length ? null : "" },
      h("summary", `Recently resolved (${ended.length})`), h("ul", ended.map(ending))),
  ];
}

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
  const usesPoints = path.some((row) => row.term_gpa != null) && !(scale.uses_scores && path.some((row) => row.term_average != null));
  const [unit, key] = usesPoints ? ["GPA", "gpa"] : ["average", "average"];
  const last = path.findLast((row) => !row.is_provisional) ?? path.at(-1);
  const careers = [...new Set(path.map((row) => row.career))];
  const termOf = (row) => [row.term, careers.length > 1 && row.career, row.is_provisional && "(provisional)"].filter(Boolean).join(" ");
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
    { title: "Grade", cell: (row) => [row.sitting !== "regular" && h("small", `${row.sitting} `), h(row.outcome === "failed" ? "b.flag" : "span", row.grade)] },
  ];
  return [
    h("div.grid.figures",
      tile(standing(last), `standing after ${termOf(last)}`),
      tile(mark(last, `cumulative_${key}`), `cumulative ${unit}`),
      tile(count(last.cumulative_credits), "credits earned"),
      tile(count(last.failed_credits), "failed credits not made good")),
    doubts.length > 0 && h("p.caution", doubts.join(" ")),
    h("div.grid",
      path.length > 1 && card(`${sentence(unit)} by term`, pathChart(path, careers, key)),
      dimensions.length > 0 && card("Against classmates, by kind of course", dimensionsChart(dimensions)),
      card("Terms", simpleTable(terms, path)),
      grades.length > 0 && card("Latest grades", simpleTable(results, grades))),
  ];
}

function pathChart(path, careers, key) {
  const traces = careers.flatMap((career) => {
    const rows = path.filter((row) => row.career === career);
    const trace = (name, colour) => ({
      ...line(careers.length > 1 ? `${sentence(name)}, ${career}` : sentence(name), rows.map((row) => row.term),
        rows.map((row) => row[`${name}_${key}`]), colour),
      connectgaps: true,
    });
    return [trace("term", "#56a8d6"), trace("cumulative", INK)];
  });
  const [worst, best] = [scale.worst_grade, scale.best_grade];
  const marks = traces.flatMap((trace) => trace.y).filter((value) => value != null);
  const isOnScale = best != null && scale.uses_scores === (key === "average") && marks.every((value) => (value - worst) * (best - value) >= 0);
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
    type: "bar", orientation: "h", x: scores, y: names, width: 0.55,
    marker: { color: scores.map((score) => (score < 0 ? "#66717e" : BLUE)) },
    hovertemplate: "%{x:+.1f} standard deviations<extra></extra>",
  };
  return chart(h("div.chart"), names.map((name, at) => `${name}: ${fixed(scores[at])}`).join("; "), [bars], {
    x: { range: [-reach, reach], zeroline: true, zerolinecolor: MUTED, title: { text: "Standard deviations ahead", font: { size: 12 } } },
    y: { type: "category", categoryarray: names, range: [4.5, -0.5] },
    height: 230,
  });
}

function intervalBar({ predicted_grade, lower_grade, upper_grade }) {
  const at = (grade) => (100 * (grade - scale.worst_grade)) / (scale.best_grade - scale.worst_grade);
  const [from, to] = [at(lower_grade), at(upper_grade)].sort((one, other) => one - other);
  return h("span.interval", { "aria-hidden": true },
    h("i.failing", { style: `width: ${at(scale.pass_mark)}%` }),
    h("i.likely", { style: `left: ${from}%; width: ${to - from}%` }),
    h("i.point", { style: `left: ${at(predicted_grade)}%` }));
}

function predictionsOf({ risks, segment, courses }, course) {
  const targets = { poor_term: "risk of a poor next term", leaves: "risk of leaving without a degree" };
  const risk = (row) => row.is_informed
    ? h("div.card", h("b", chance(row.probability)), h("span", targets[row.target]), row.reasons && h("p", sentence(row.reasons)))
    : tile("–", `${targets[row.target]}: not enough information`);
  const kind = (row) => h("div.card", h("b.name", row.segment_name), h("span", `nearest segment, with ${percent(row.membership)} membership`));
  const has = (name) => courses.some((row) => row[name] != null);
  const grade = (value) => value.toFixed(Math.abs(scale.best_grade - scale.worst_grade) > 20 ? 0 : 1);
  const forecast = (row) => row.predicted_grade == null
    ? h("small", "too uncertain to forecast")
    : [h("span.predicted", grade(row.predicted_grade)), h("small", ` (${grade(row.lower_grade)} to ${grade(row.upper_grade)})`)];
  const ends = has("predicted_grade") && h("span.ends", h("span", scale.worst_grade), h("span", `pass mark ${scale.pass_mark}`), h("span", scale.best_grade));
  const columns = [
    { title: "Course", text: true, cell: course },
    { title: "Term", text: true, cell: (row) => row.term },
    has("predicted_grade") && { title: "Grade (80% range)", cell: forecast },
    ends && { title: ends, cell: (row) => row.predicted_grade != null && intervalBar(row) },
    has("fail_probability") && { title: ["May fail,", h("br"), "by grades"], cell: (row) => h("span.predicted", chance(row.fail_probability)) },
    has("does_not_pass") && { title: ["May fail or drop,", h("br"), "by activity"], cell: (row) => h("span.predicted", chance(row.does_not_pass)) },
  ].filter(Boolean);
  return [
    risks.length + segment.length > 0 && h("div.grid.figures", risks.map(risk), segment.map(kind)),
    columns.length > 2 && h("div.card.scrolls", simpleTable(columns, courses)),
  ];
}

function activityOf(courses, course) {
  const week = (row) => (days, at) => {
    const usual = row.class_active_days[at];
    const title = `Week ${row.first_week + at}: ${days} of 7 days` + (usual == null ? "" : `, class ${usual}`);
    return h("span", { title, role: "img", "aria-label": title },
      h("i", { style: `height: ${(100 * days) / 7}%` }),
      usual != null && h("u", { style: `bottom: ${(100 * usual) / 7}%` }),
      h("small", at % Math.ceil(row.active_days.length / 9) === 0 ? row.first_week + at : ""));
  };
  const tracked = courses.filter((row) => row.active_days);
  const figure = (row) => h("figure.card", h("h3", course(row)), h("div.weeks", row.active_days.map(week(row))));
  return tracked.length > 0 && h(`div.grid${tracked.some((row) => row.active_days.length > 16) ? ".long" : ""}`, tracked.map(figure));
}
