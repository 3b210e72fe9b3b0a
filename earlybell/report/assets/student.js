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
    h("br"),
    h("b", "Last follow-up: "),
    `${spaced(student.follow_up)}, ${day(student.followed_up_on)}`,
  ];
  fill(
    page,
    h("h1", { tabindex: -1 }, nameOf(student)),
    h("p", sentence(facts.filter(Boolean).join(" · "))),
    student.next_step && h("p.next", h("b", "Next step: "), student.next_step, followUp),
    warningsOf(own.warnings, titles),
    part("record", "On record", "From the registrar's exports.", recordOf(own, course)),
    part(
      "forecast",
      "Predicted",
      "Estimates from earlier students like this one. They are not grades or standing.",
      predictionsOf(own, course),
    ),
    part(
      "activity",
      "Weekly activity",
      "Days active in each week, with a line at the class's average.",
      activityOf(own.courses, course),
    ),
  );
}

/** One row per course, since a course's warnings mostly share their reasons. */
function warningsOf(warnings, titles) {
  const [open, ended] = [warnings.filter((w) => w.is_open), warnings.filter((w) => !w.is_open)];
  const subjectOf = (w) => w.course_id ?? (w.kind === "standing" ? "On record" : "Outlook");
  const groups = [...new Set(open.map(subjectOf))].map((subject) => open.filter((w) => subjectOf(w) === subject));
  const subject = ([w]) => [h("b", subjectOf(w)), h("br"), h("small", titles.get(w.course_id))];
  const warning = (w) =>
    h(
      "div.warning",
      levelPill(w.level, w.kind),
      h(
        "span",
        warningTitle({ kind: w.kind, course_id: "" }).replace(/( in)? $/, ""),
        " ",
        w.probability != null && h("span.predicted", chance(w.probability)),
        " ",
        w.change === "new"
          ? h("span.tag.new", "New")
          : [changeTag(w), " ", h("small", `since ${day(w.first_raised_on)}`)],
      ),
    );
  const reasons = (group) => [...new Set(group.flatMap((w) => w.reasons.split("; ")))];
  const columns = [
    { title: "About", text: true, cell: subject },
    { title: "Warning and risk", text: true, cell: (group) => group.map(warning) },
    {
      title: "Why",
      text: true,
      cell: (group) =>
        h(
          "ul",
          reasons(group).map((reason) => h("li", sentence(reason))),
        ),
    },
  ];
  const ending = (w) => h("li", `${warningTitle(w)}: ${w.resolved_because}, ${day(w.ended_on)}`);
  return [
    open.length ? h("div.card.scrolls.warnings", simpleTable(columns, groups)) : h("p.card", "No open warning."),
    ended.length > 0 &&
      h(
        "details",
        { open: open.length ? null : "" },
        h("summary", `Recently resolved (${ended.length})`),
        h("ul", ended.map(ending)),
      ),
  ];
}

function activityOf(courses, course) {
  const week = (row) => (days, at) => {
    const usual = row.class_active_days[at];
    const title = `Week ${row.first_week + at}: ${days} of 7 days` + (usual == null ? "" : `, class ${usual}`);
    return h(
      "span",
      { title, role: "img", "aria-label": title },
      h("i", { style: `height: ${(100 * days) / 7}%` }),
      usual != null && h("u", { style: `bottom: ${(100 * usual) / 7}%` }),
      h("small", at % Math.ceil(row.active_days.length / 9) === 0 ? row.first_week + at : ""),
    );
  };
  const tracked = courses.filter((row) => row.active_days);
  const figure = (row) => h("figure.card", h("h3", course(row)), h("div.weeks", row.active_days.map(week(row))));
  return (
    tracked.length > 0 &&
    h(`div.grid${tracked.some((row) => row.active_days.length > 16) ? ".long" : ""}`, tracked.map(figure))
  );
}
