// An address is #page?parameters, so the browser's Back button and bookmarks work.
const once = (build) => {
  let built;
  return () => (built ??= build() ?? true);
};
const caseload = once(buildCaseload);
const PAGES = new Map(
  Object.entries({
    overview: once(async () => {
      if (byId("first")) await showFirstStudents();
      if (byId("trends")) showTrends(byId("trends"));
    }),
    caseload: async (_, parameters) => (await caseload())(parameters),
    student: (page, parameters) => showStudent(page, parameters.get("id")),
    courses: once(buildCourses),
    course: (page, parameters) => showCourse(page, parameters.get("id")),
    models: once(() => document.querySelectorAll("[data-calibration]").forEach(showCalibration)),
  }),
);
const PARENTS = { student: "caseload", course: "courses" };
const left = new Map();
let turns = 0;

async function route(event) {
  const [, wanted, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const name = byId(`page-${wanted}`) ? wanted : "overview";
  const [page, before] = [byId(`page-${name}`), document.querySelector("main > section:not([hidden])")];
  left.set(before, { top: scrollY, focused: document.activeElement });
  const turn = ++turns;
  await PAGES.get(name)?.(page, new URLSearchParams(query));
  if (turn !== turns) return;
  for (const section of document.querySelectorAll("main > section")) section.hidden = section !== page;
  for (const tab of document.querySelectorAll("nav a"))
    tab.ariaCurrent = tab.hash === `#${PARENTS[name] ?? name}` ? "page" : null;
  document.body.dataset.page = name;
  if (!event) return;
  // Coming back from a student or a course, the reader goes on where they were in the list.
  const place = before.id.replace("page-", "") in PARENTS && !(name in PARENTS) ? left.get(page) : null;
  (page.contains(place?.focused ?? null) ? place.focused : page.querySelector("h1")).focus({ preventScroll: true });
  scrollTo(0, place?.top ?? 0);
}

addEventListener("hashchange", route);
addEventListener("keydown", async (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  const box = () => document.querySelector("main > section:not([hidden]) input[type=search]");
  if (!box() && !byId("page-caseload")) return;
  event.preventDefault();
  if (!box()) {
    history.pushState(null, "", "#caseload");
    await route(event);
  }
  box().focus();
});
route();
