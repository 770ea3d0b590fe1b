// What the trace page and the plot page share. The model's text enters the page only as text nodes, or through asHtml.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const palette = ["#2563b0", "#e0701a", "#2e9460", "#c73e4d", "#7d5bbe", "#1a9bb0", "#b08f1a", "#c2579b", "#7a9a1e"];

const chartStyle = {
  legend: "never",
  axisLineColor: "#c5ccd6",
  gridLineColor: "#d5dae1",
  highlightCircleSize: 0,
  rightGap: 42,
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

function swatch(colour, label) {
  return element("span", {}, element("span", { className: "swatch", style: `background: ${colour}` }), label);
}

function choice(names, onChange) {
  const select = element("select", {}, ...names.map((name) => element("option", {}, name)));
  select.addEventListener("change", () => onChange(select.selectedIndex));
  return select;
}

// Adds a card to `parent`, and returns the element for its chart.
function addChartCard(parent, height, ...heading) {
  const chart = element("div", { className: "chart", style: `height: ${height}px` });
  parent.append(element("section", { className: "card" }, element("h3", {}, ...heading), chart));
  return chart;
}

// Infinities and NaN arrive as strings.
function formatNumber(value, digits = 6) {
  if (typeof value === "string") return value;
  return String(Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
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

// Calls describe(x, y) as the pointer moves over `target`, and shows the text that it returns, if any.
function onHover(target, describe) {
  const tooltip = document.getElementById("tooltip");
  target.addEventListener("mouseleave", () => (tooltip.hidden = true));
  target.addEventListener("mousemove", (event) => {
    const box = target.getBoundingClientRect();
    tooltip.textContent = describe(event.clientX - box.left, event.clientY - box.top) ?? "";
    tooltip.hidden = tooltip.textContent === "";
    tooltip.style.left = "0";
    tooltip.style.top = `${Math.max(0, Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight - 8))}px`;
    tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 24))}px`;
  });
}
