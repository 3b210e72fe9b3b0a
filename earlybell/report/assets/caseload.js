const nameOf = (student) => student.display ?? student.student_id;
const changeTag = ({ change }) => change && h(`span.tag.${change}`, words.changes[change]);
const isAway = ({ status }) => status && status !== "active";

/** Names the warning that is new or worse, if it is not the main one. */
function changeOf(student) {
  const isOther = student.changed && warningTitle(student.changed) !== warningTitle(student);
  return [changeTag(student), isOther && [h("br"), h("small", warningTitle(student.changed))]];
}

function why(student) {
  if (!student.level) {
    const state = isAway(student) ? `Status: ${spaced(student.status)}` : "No warning";
    return h("small", student.resolved_because ? `Warnings ended: ${student.resolved_because}` : state);
  }
  const more = student.warnings > 1 && h("small", ` and ${student.warnings - 1} more`);
  return [h("b", warningTitle(student)), more, h("br"), h("span.reasons", sentence(student.reasons))];
}

function caseloadColumns(roll) {
  const varies = (name) => roll.some((student) => student[name] !== roll[0][name]);
  const text = (title, name) => varies(name) && { title, text: true, cell: (s) => s[name], key: (s) => s[name] };
  const student = (s) => [link("student", s.student_id, nameOf(s)), s.display && [h("br"), h("small", s.student_id)]];
  const followUp = (s) => s.follow_up && [sentence(spaced(s.follow_up)), h("br"), h("small", day(s.followed_up_on))];
  return [
    { title: "Student", text: true, cell: student, key: nameOf },
    { title: "Level", text: true, cell: (s) => s.level && levelPill(s.level, s.kind), key: (s) => s.place },
    { title: "Main warning", text: true, cell: why, key: (s) => s.level && warningTitle(s) },
    { title: "Change", text: true, cell: changeOf, key: (s) => s.change },
    text("Programme", "program"),
    audience !== "instructor" && text("Adviser", "adviser"),
    roll.some((s) => s.follow_up) && { title: "Follow-up", text: true, cell: followUp, key: (s) => s.followed_up_on },
  ].filter(Boolean);
}

async function showFirstStudents() {
  const { roll } = await load("roll");
  const columns = caseloadColumns(roll);
  const list = (rows, href, label) => [
    h("div.card.scrolls.roll", simpleTable(columns, rows)),
    h("p.more", h("a", { href }, label)),
  ];
  const warned = roll.filter((student) => student.level);
  const first = warned.slice(0, 6);
  fill(byId("first"), list(first, "#caseload", `The whole caseload (${count(warned.length)}) →`));
  // In a first report every warning is new, and this would only go on with the list above.
  const fresh = warned.filter((s) => ["new", "worse"].includes(s.change));
  const others = fresh.filter((student) => !first.includes(student)).slice(0, 6);
  if (others.length && fresh.length < warned.length) {
    const all = `All that are new or worse (${count(fresh.length)}) →`;
    fill(byId("fresh"), h("h2", "What else is new"), list(others, "#caseload?change=fresh", all));
  }
}

/** Builds the page, and returns the function that sets its filters from an address. */
async function buildCaseload() {
  const { roll = [] } = await load("roll");
  const distinct = (name) => [...new Set(roll.flatMap((s) => s[name] ?? []))].sort(collator.compare);
  const same = (name) => ({ options: distinct(name).map((v) => [v, v]), keeps: (s, value) => s[name] === value });
  const kinds = distinct("kinds");
  const filters = {
    level: {
      label: "Level",
      any: "Any warning",
      options: [...LEVELS.toReversed().map((level) => [level, sentence(level)]), ["all", "All students"]],
      keeps: (s, level) => level === "all" || s.level === level,
    },
    kind: {
      label: "Kind",
      options: kinds.map((kind) => [kind, words.kinds[kind]]),
      keeps: (s, kind) => s.kinds?.includes(kind),
    },
    change: {
      label: "Change",
      options: [["fresh", "New or worse"], ...Object.entries(words.changes)],
      keeps: (s, change) => (change === "fresh" ? ["new", "worse"] : [change]).includes(s.change),
    },
    program: { label: "Programme", ...same("program") },
    adviser: { label: "Adviser", ...same("adviser") },
  };
  const labels = Object.entries(filters).map(([name, { label, any = "Any", options }]) => {
    const choices = [["", any], ...options].map(([value, text]) => h("option", { value }, text));
    return h(
      "label",
      { hidden: options.length > 1 ? null : "" },
      label,
      h("select", { name, onchange: apply }, choices),
    );
  });
  const box = h("label.search", "Search", searchBox("Name, id, course or reason", apply));
  const form = h("form.filters", { role: "search", onsubmit: () => false }, box, labels);
  const table = pagedTable(caseloadColumns(roll), "students");
  fill(byId("caseload"), form, h("div.roll", table));

  let applied;
  function apply() {
    const chosen = [...new FormData(form)].filter(([, value]) => value);
    const { q = "", level, change } = Object.fromEntries(chosen);
    // Whoever is searched for is found, warned or not.
    let rows = q.trim() || level || change ? roll : roll.filter((student) => student.level);
    for (const [name, value] of chosen) if (name !== "q") rows = rows.filter((s) => filters[name].keeps(s, value));
    table.show(search(rows, q, (s) => [s.student_id, s.display, s.program, s.adviser, s.courses, s.reasons]));
    applied = String(new URLSearchParams(chosen));
    if (location.hash.startsWith("#caseload")) history.replaceState(null, "", `#caseload${applied && "?"}${applied}`);
  }

  return (wanted) => {
    if (String(wanted) === applied) return;
    for (const field of form.elements) field.value = wanted.get(field.name) ?? "";
    apply();
  };
}
