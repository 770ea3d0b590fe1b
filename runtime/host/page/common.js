// What the trace page and the plot page share. The model's text enters the page only as text nodes, or through asHtml.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const tooltip = document.getElementById("tooltip");
// After Okabe and Ito, whose colours stay apart for people who are colour-blind.
const palette = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#3b4656"];
const ink = "#1c2430";
const isNarrow = () => innerWidth < 600;

// The library pushes a wide label off its tick near an edge, so these have no width, and overflow to both sides.
const centredLabels = { axisLabelWidth: 1 };

const chartStyle = {
  legend: "never",
  axisLineColor: "#c5ccd6",
  gridLineColor: "#d5dae1",
  highlightCircleSize: 0,
  interactionModel: {},
};

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// The plotting library takes its labels as HTML.
function asHtml(text) {
  return element("span", {}, text).innerHTML;
}

function setHeading(title, summary) {
  document.title = document.querySelector("h1").textContent = title;
  document.getElementById("summary").textContent = summary;
}

function notice(text) {
  return element("p", { className: "notice" }, `${text}.`);
}

function hint(...parts) {
  return element("span", { className: "hint" }, ...parts);
}

function swatch(background, label) {
  return element("span", {}, element("span", { className: "swatch", style: `background: ${background}` }), label);
}

function button(label, onClick, properties = {}) {
  return element("button", { type: "button", onclick: onClick, ...properties }, label);
}

function choice(label, names, onChange) {
  const select = element("select", { ariaLabel: label }, ...names.map((name) => element("option", {}, name)));
  select.addEventListener("change", () => onChange(select.selectedIndex));
  return select;
}

// Adds a card to `parent`, and returns the element for its chart.
function addChartCard(parent, height, title, ...more) {
  const chart = element("div", { className: "chart", style: `height: ${height}px`, tabIndex: 0, role: "group" });
  chart.ariaLabel = title;
  const heading = element("h3", {}, element("span", { className: "title" }, title), ...more);
  parent.append(element("section", { className: "card" }, heading, chart));
  return chart;
}

// Infinities and NaN arrive as strings.
function formatNumber(value, digits = 6) {
  if (typeof value === "string") return value;
  const isLong = Math.abs(value) >= 10 ** digits && Math.abs(value) < 1e15;
  return String(isLong ? Math.round(value) : Number(value.toPrecision(digits)));
}

function counted(count, noun, nouns = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

// The lowest and highest of the finite values, or [0, 0].
function extent(values) {
  const finite = values.filter(Number.isFinite);
  if (finite.length === 0) return [0, 0];
  return [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
}

// How many of the sorted `values` are at most `limit`.
function countUpTo(values, limit) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The options of an axis of numbers, which has only whole ticks if `whole`.
function numberAxis(whole, pixelsPerLabel) {
  // A tick is a sum of steps such as 0.1, so a whole one may be a hair off.
  const isWhole = ({ v }) => Math.abs(v - Math.round(v)) < 1e-9;
  const ticker = (...given) => Dygraph.numericTicks(...given).filter((tick) => !whole || isWhole(tick));
  const label = (value) =>
    Math.abs(value) >= (isNarrow() ? 1e5 : 1e6) ? Number(value.toPrecision(6)).toExponential() : formatNumber(value);
  return { ticker, pixelsPerLabel, axisLabelFormatter: (value) => label(Math.abs(value) < 1e-14 ? 0 : value) };
}

// Shows the text beside a place on the screen, or hides the tooltip if there is none.
function showTooltip(text, x, y) {
  tooltip.textContent = text ?? "";
  tooltip.hidden = !text;
  tooltip.style.left = "0";
  tooltip.style.top = `${Math.max(0, Math.min(y + 14, innerHeight - tooltip.offsetHeight - 8))}px`;
  tooltip.style.left = `${Math.max(0, Math.min(x + 14, innerWidth - tooltip.offsetWidth - 24))}px`;
}

// Says again what is under the pointer, after that has changed by itself.
let refreshTooltip = () => {};

function hideTooltip() {
  refreshTooltip = () => {};
  tooltip.hidden = true;
}

// Shows what describe(x, y) says of a place in `target`.
function describeAt(target, describe, x, y) {
  const { left, top } = target.getBoundingClientRect();
  refreshTooltip = () => showTooltip(describe(x, y), left + x, top + y);
  refreshTooltip();
}

function placeIn(target, event) {
  const { left, top } = target.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

// Describes what the mouse is over, or what a finger has touched.
function onHover(target, describe) {
  for (const type of ["pointermove", "pointerdown"])
    target.addEventListener(type, (event) => describeAt(target, describe, ...placeIn(target, event)));
  target.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hideTooltip());
  target.addEventListener("blur", hideTooltip);
}

// Calls the action that is named after the key, as in "ArrowLeft" or "Shift+ArrowLeft".
function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = (event.shiftKey && actions[`Shift+${event.key}`]) || actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

document.addEventListener("pointerdown", hideTooltip, true);
document.addEventListener("wheel", hideTooltip, { passive: true });
