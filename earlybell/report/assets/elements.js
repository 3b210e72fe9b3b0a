"use strict";
// Every element is built from text nodes, never from markup, so nothing in the data can become code.
const byId = (id) => document.getElementById(id);
const { audience, scale, words } = JSON.parse(byId("facts").textContent);
const LEVELS = ["yellow", "orange", "red"];

/** An element such as h("td.text", {title: "…"}, children…). Children that are null or false are left out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(children[0]?.constructor === Object ? children.shift() : {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (name === "style") element.style.cssText = value;
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

const unlessNull = (format) => (value) => (value == null ? "–" : format(value));
const count = unlessNull((value) => value.toLocaleString("en"));
const fixed = unlessNull((value) => value.toFixed(2));
const percent = unlessNull((share) => `${Math.round(100 * share)}%`);
const chance = unlessNull((risk) => (risk < 0.005 ? "<1%" : risk >= 0.995 ? ">99%" : percent(risk)));
const day = unlessNull((iso) =>
  new Date(iso).toLocaleDateString("en-GB", { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" }),
);
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const spaced = (code) => code.replaceAll("_", " ");
const link = (page, id, ...text) => h("a", { href: `#${page}?${new URLSearchParams({ id })}` }, text);

function levelPill(level, kind) {
  const isFact = kind === "standing";
  const title = isFact ? "Academic standing, on record" : "An early warning, not on record";
  return h(`span.level.${level}${isFact ? ".fact" : ""}`, { title }, sentence(level));
}

function warningTitle({ kind, course_id }) {
  return words.kinds[kind].replace("a course", () => course_id);
}
