// A trace's page: heat maps, lanes of events and a chart for each state variable, all on one time axis.

const mostLanes = 16;
const mostCharts = 24;
const mostHeatMaps = 8;

const timeUnits = Object.entries({ d: 86400, h: 3600, min: 60, s: 1, ms: 1e-3, µs: 1e-6, ns: 1e-9, ps: 1e-12 });
const [unitName, unitSeconds] = timeUnits.find(([, seconds]) => data.end >= 3 * seconds) ?? ["s", 1];
const timeUnit = { name: unitName, seconds: unitSeconds };
const runLength = data.end / timeUnit.seconds || 1;
const wholeRun = [-0.005 * runLength, 1.005 * runLength];

const labelWidth = data.epoch ? 130 : 90;

const histories = element("div");
let timeWindow = wholeRun;
let charts = [];
let readouts = [];

function durationText(seconds, digits = 6) {
  return `${formatNumber(seconds / timeUnit.seconds, digits)} ${timeUnit.name}`;
}

// As the epoch's own clock shows it, without the seconds and their fraction where those are zero.
function dateText(seconds) {
  const date = new Date(Math.round((data.epoch.seconds + seconds) * 1000));
  if (Number.isNaN(date.getTime())) return durationText(seconds);
  return date.toISOString().replace("T", " ").replace(/(:00)?\.000Z$|Z$/, "");
}

// A date has only milliseconds, which would say too little about a run of a few seconds.
function timeText(seconds, digits = 6) {
  return data.epoch && timeUnit.seconds > 1 ? dateText(seconds) : durationText(seconds, digits);
}

function valueAt(variable, seconds) {
  return variable.values[Math.max(countUpTo(variable.times, seconds) - 1, 0)];
}

function valueText(variable, value) {
  return variable.members?.[value] ?? formatNumber(value, 9) + (Number.isFinite(value) ? (variable.unit ?? "") : "");
}

function zoomAll(from, to) {
  timeWindow = [from, to];
  for (const { chart } of charts) chart.updateOptions({ dateWindow: timeWindow });
}

// Shows the values at a place on the time axis, or with null, at the end of the run.
function moveCursor(place) {
  for (const { chart, cursor } of charts) {
    cursor.hidden = place === null;
    cursor.style.left = `${chart.toDomXCoord(place)}px`;
  }
  const seconds = place === null ? data.end : place * timeUnit.seconds;
  for (const { node, variable } of readouts) {
    node.textContent = `${valueText(variable, valueAt(variable, seconds))} at ${timeText(seconds)}`;
  }
}

function addTimeChart(target, rows, valueAxis, options) {
  const chart = new Dygraph(target, rows, {
    ...chartStyle,
    labels: ["time", "value"],
    dateWindow: timeWindow,
    axes: {
      x: {
        axisLabelFormatter: (place) => timeText(place * timeUnit.seconds, 12),
        pixelsPerLabel: labelWidth,
        axisLabelWidth: labelWidth,
      },
      y: { axisLabelWidth: 110, ...valueAxis },
    },
    interactionModel: { ...Dygraph.defaultInteractionModel, dblclick: () => zoomAll(...wholeRun) },
    zoomCallback: (from, to) => {
      // A drag that was more up than along has zoomed the values, which is never wanted here.
      chart.updateOptions({ axes: { y: { valueRange: valueAxis.valueRange ?? null } } }, true);
      zoomAll(from, to);
    },
    ...options,
  });
  const cursor = target.appendChild(element("div", { className: "cursor", hidden: true }));
  target.addEventListener("mouseleave", () => moveCursor(null));
  target.addEventListener("mousemove", (event) => {
    const place = chart.toDataXCoord(event.clientX - target.getBoundingClientRect().left);
    moveCursor(place >= 0 && place <= runLength ? place : null);
  });
  charts.push({ chart, cursor });
  return chart;
}

function valueAxisOf({ members, values }) {
  if (members) {
    return {
      valueRange: [0, Math.max(members.length - 1, 1)],
      ticker: () => members.map((name, rank) => ({ v: rank, label: asHtml(name) })),
    };
  }
  const whole = values.every(Number.isInteger);
  return { pixelsPerLabel: 24, axisLabelFormatter: (value) => (whole && value % 1 !== 0 ? "" : formatNumber(value)) };
}

function addStateChart(parent, { component, variable }, index) {
  const readout = element("span", { className: "readout" });
  const title = `${component.path}.${variable.name}${variable.unit ? ` (${variable.unit})` : ""}`;
  const height = variable.members ? Math.min(50 + 18 * variable.members.length, 400) : 120;
  const row = (seconds, value) => [seconds / timeUnit.seconds, Number.isFinite(value) ? value : null];
  const rows = variable.times.map((seconds, at) => row(seconds, variable.values[at]));
  rows.push(row(data.end, variable.values.at(-1)));
  addTimeChart(addChartCard(parent, height, title, readout), rows, valueAxisOf(variable), {
    colors: [palette[index % palette.length]],
    stepPlot: true,
    strokeWidth: 1.5,
    yRangePad: 8,
  });
  readouts.push({ node: readout, variable });
}

function addSection(title, items, most, noun, draw) {
  if (items.length === 0) return;
  histories.append(element("h2", {}, title));
  draw(items.slice(0, most));
  if (items.length <= most) return;
  histories.append(
    element("p", { className: "hint" }, `The first ${most} of ${counted(items.length, noun)}; filter to see others.`),
  );
}

function showHistories(filter) {
  for (const { chart } of charts) chart.destroy();
  [charts, readouts] = [[], []];
  histories.replaceChildren();
  const components = data.components.filter((component) => component.path.includes(filter));
  const lanes = components.filter(({ lane }) => lane && eventKinds.some(({ key }) => lane[key].times.length > 0));
  const variables = components.flatMap((component) => component.variables.map((variable) => ({ component, variable })));
  // What never changes comes last.
  variables.sort((a, b) => (a.variable.times.length === 1) - (b.variable.times.length === 1));
  addSection("Events", lanes, mostLanes, "lane", (shown) => addLanes(histories, shown));
  addSection("State", variables, mostCharts, "variable", (shown) =>
    shown.forEach((item, index) => addStateChart(histories, item, index)),
  );
  if (components.length === 0)
    histories.append(element("p", { className: "hint" }, "No component's path has that in it."));
  moveCursor(null);
}

const traced = `${counted(data.components.length, "component")} over ${durationText(data.end)}`;
setHeading(data.model, `A trace of ${traced}${data.epoch ? ` from ${dateText(0)}${data.epoch.offset}` : ""}.`);
main.append(...data.notices.map(notice));

const filter = element("input", { type: "search", placeholder: "Filter components", ariaLabel: "Filter components" });
filter.addEventListener("input", () => showHistories(filter.value.replaceAll(" ", "")));
const grids = findGrids(data.components);
for (const grid of grids.slice(0, mostHeatMaps)) addHeatMap(main, grid, (path) => showHistories((filter.value = path)));
if (grids.length > mostHeatMaps)
  main.append(notice(`only the first ${mostHeatMaps} of ${grids.length} arrays have a heat map`));

const zoomHint = element(
  "span",
  { className: "hint" },
  "Drag to zoom, Shift-drag to pan, double-click to see the whole run.",
);
main.append(element("div", { className: "controls" }, filter, zoomHint), histories);
showHistories("");
