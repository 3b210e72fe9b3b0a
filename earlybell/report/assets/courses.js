const courseLink = (course) => [link("course", course.course_id, course.course_id), " ", h("small", course.title)];

async function buildCourses() {
  const { courses } = await load("courses");
  const worst = courses.filter((course) => course.lost >= 10).slice(0, 12);
  if (worst.length) {
    const short = (text) => (text.length > 36 ? `${text.slice(0, 35)}…` : text);
    const names = worst.map((course) => plain(`${course.course_id} ${short(course.title ?? "")}`));
    const bars = (name, rate, color) => ({
      type: "bar",
      orientation: "h",
      name,
      x: worst.map((course) => Math.round((course.lost * course[rate]) / (course.fail_rate + course.withdrawal_rate))),
      y: names,
      marker: { color },
      hoverinfo: "x+name",
    });
    const text = worst.map((course) => ` ${percent(course.fail_rate + course.withdrawal_rate)} of attempts`);
    const traces = [
      bars("Failed", "fail_rate", BLUE),
      { ...bars("Withdrew", "withdrawal_rate", PALE), text, textposition: "outside", cliponaxis: false },
    ];
    const figure = chart(h("div.chart"), "The first courses of the table below", traces, {
      barmode: "stack",
      margin: { l: 8, r: 110, t: 8, b: 8 },
      y: { type: "category", autorange: "reversed", showgrid: false },
      height: 70 + 26 * worst.length,
    });
    fill(
      byId("bottlenecks"),
      h("figure.card", h("h3", "Attempts that ended without a pass, over all loaded terms"), figure),
    );
  }
  const number = (title, name, format) => ({ title, down: true, cell: (c) => format(c[name]), key: (c) => c[name] });
  const table = pagedTable(
    [
      { title: "Course", text: true, cell: courseLink, key: (course) => course.course_id },
      number("Attempts", "attempts", count),
      number("Failed", "fail_rate", percent),
      number("Withdrew", "withdrawal_rate", percent),
      number("Not passed", "lost", count),
      number("Best predictor of", "later_courses", (courses) =>
        courses ? `${courses} course${courses > 1 ? "s" : ""}` : "–",
      ),
      number("Registered now", "registered", count),
      number("Warned now", "warned", count),
    ],
    "courses",
  );
  const box = searchBox("Code or title", () => table.show(search(courses, box.value, (c) => [c.course_id, c.title])));
  fill(byId("course-list"), h("div.filters", h("label.search", "Search", box)), table);
  table.show(courses);
}

async function showCourse(page, id) {
  const { courses = [], links } = await load("courses");
  const known = new Map(courses.map((course) => [course.course_id, course]));
  const course = known.get(id);
  if (!course) return fill(page, h("h1", { tabindex: -1 }, "This report has no such course"));
  const related = (title, own, other) => {
    const rows = sorted(
      links.filter((row) => row[own] === id),
      (row) => row.correlation,
      -1,
    );
    const strength = (row) => h("span.bar", { style: `width: ${120 * Math.max(row.correlation, 0)}px` });
    const columns = [
      { title: "Course", text: true, cell: (row) => courseLink(known.get(row[other]) ?? { course_id: row[other] }) },
      { title: "In programme", text: true, cell: (row) => row.program },
      { title: "Students with both", cell: (row) => count(row.students) },
      { title: "Correlation of grades", cell: (row) => fixed(row.correlation) },
      { title: "", cell: strength },
    ];
    return [
      h("h2", title),
      rows.length ? h("div.card.scrolls", simpleTable(columns, rows)) : h("p", "None was found."),
    ];
  };
  fill(
    page,
    h("h1", { tabindex: -1 }, [id, course.title].filter(Boolean).join(" ")),
    h(
      "p",
      "The links below are associations between grades. They do not show that one course causes success in another.",
    ),
    h(
      "div.grid.figures",
      tile(count(course.attempts), "attempts"),
      tile(percent(course.fail_rate), "failed"),
      tile(percent(course.withdrawal_rate), "withdrew"),
      tile(count(course.registered), "registered now"),
      tile(count(course.warned), "warned now"),
    ),
    related("Earlier courses that bear on it most", "course_id", "predecessor_id"),
    related("Later courses that lean on it", "predecessor_id", "course_id"),
  );
}
