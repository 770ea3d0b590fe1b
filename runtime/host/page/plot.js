// An experiment's page: a chart for each report against one swept parameter, with a line for each combination of the
// others and the 95% intervals as bars.

const mostCharts = 48;
const mostLines = 18;
const mostTableRows = 500;

const axes = data.axes.length > 0 ? data.axes : [{ name: "", unit: "", values: [{ label: "all runs" }] }];
const units = new Map(data.points.flatMap((point) => point.estimates.map(({ name, unit }) => [name, unit])));
const reports = [...units.keys()].slice(0, mostCharts);
const plots = element("div");
let charts = [];

function withUnit(name, unit) {
  return unit ? `${name} (${unit})` : name;
}

function estimateOf(point, report) {
  return point?.estimates.find((estimate) => estimate.name === report);
}

function estimateText(estimate) {
  if (!estimate) return "";
  const mean = formatNumber(estimate.mean, 5) + estimate.unit;
  return Number.isFinite(estimate.ci95) ? `${mean} ± ${formatNumber(estimate.ci95, 2)}${estimate.unit}` : mean;
}

// The axis's values from left to right: by size if all are numbers, and otherwise evenly, as they were given.
function placesOn(axis) {
  const numeric = axis.values.every((value) => Number.isFinite(value.number));
  const places = axis.values.map(({ label, number }, position) => ({
    label,
    position,
    x: numeric ? number : position,
  }));
  return { numeric, places: places.sort((a, b) => a.x - b.x) };
}

// Each line has a label, and its points by their positions on the axis `across`.
function linesAcross(across) {
  const lines = new Map();
  for (const point of data.points) {
    const label = data.axes
      .flatMap((axis, index) => (index === across ? [] : `${axis.name} = ${axis.values[point.positions[index]].label}`))
      .join(", ");
    if (!lines.has(label)) lines.set(label, { label, points: [], colour: palette[lines.size % palette.length] });
    lines.get(label).points[point.positions[across] ?? 0] = point;
  }
  return [...lines.values()];
}

function intervalOf(estimate) {
  if (!Number.isFinite(estimate?.mean)) return null;
  const half = Number.isFinite(estimate.ci95) ? estimate.ci95 : 0;
  return [estimate.mean - half, estimate.mean, estimate.mean + half];
}

function drawIntervals({ drawingContext: pen, dygraph, points, color }) {
  pen.strokeStyle = color;
  pen.lineWidth = 1.5;
  pen.beginPath();
  for (const point of points.filter(({ yval }) => Number.isFinite(yval))) {
    const [top, bottom] = [point.yval_plus, point.yval_minus].map((value) => dygraph.toDomYCoord(value));
    pen.moveTo(point.canvasx, top);
    pen.lineTo(point.canvasx, bottom);
    for (const y of top === bottom ? [] : [top, bottom]) {
      pen.moveTo(point.canvasx - 4, y);
      pen.lineTo(point.canvasx + 4, y);
    }
  }
  pen.stroke();
}

function drawReport(target, report, axis, lines) {
  const { numeric, places } = placesOn(axis);
  const rows = places.map(({ x, position }) => [
    x,
    ...lines.map((line) => intervalOf(estimateOf(line.points[position], report))),
  ]);
  const [left, right] = [places[0].x, places.at(-1).x];
  const margin = numeric && left < right ? (right - left) / 25 : 0.5;
  const namedTicks = {
    ticker: () => places.map(({ x, label }) => ({ v: x, label: asHtml(label) })),
    axisLabelWidth: 90,
  };
  const chart = new Dygraph(target, rows, {
    ...chartStyle,
    labels: ["x", ...lines.map((_, index) => `line ${index}`)],
    colors: lines.map((line) => line.colour),
    customBars: true,
    plotter: [...(numeric ? [Dygraph.Plotters.errorPlotter] : []), drawIntervals, Dygraph.Plotters.linePlotter],
    fillAlpha: 0.1,
    strokeWidth: numeric ? 2 : 0,
    drawPoints: true,
    pointSize: 3.5,
    xlabel: asHtml(withUnit(axis.name, numeric ? axis.unit : "")),
    dateWindow: [left - margin, right + margin],
    yRangePad: 12,
    rightGap: 16,
    axes: {
      x: numeric ? { axisLabelFormatter: (x) => formatNumber(x), pixelsPerLabel: 45 } : namedTicks,
      y: { axisLabelFormatter: (y) => formatNumber(y), axisLabelWidth: 60 },
    },
  });
  onHover(target, (pointer) => {
    const distance = (place) => Math.abs(chart.toDomXCoord(place.x) - pointer);
    const { label, position } = places.reduce((best, place) => (distance(place) < distance(best) ? place : best));
    const values = lines.map(
      (line) => `${line.label || report}: ${estimateText(estimateOf(line.points[position], report))}`,
    );
    return [axis.name ? `${axis.name} = ${label}` : label, ...values].join("\n");
  });
  return chart;
}

function drawAcross(across) {
  for (const chart of charts) chart.destroy();
  const allLines = linesAcross(across);
  const lines = allLines.slice(0, mostLines);
  const grid = element("div", { className: "cards" });
  plots.replaceChildren(grid);
  if (lines.length > 1) {
    plots.prepend(element("div", { className: "legend" }, ...lines.map((line) => swatch(line.colour, line.label))));
  }
  if (allLines.length > mostLines)
    plots.prepend(notice(`only the first ${mostLines} of ${allLines.length} lines are drawn`));
  // A chart takes its size when it is made, so all the cards are laid out first.
  const targets = reports.map((report) => addChartCard(grid, 280, withUnit(report, units.get(report))));
  charts = reports.map((report, index) => drawReport(targets[index], report, axes[across], lines));
}

function addTable() {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const rows = data.points
    .slice(0, mostTableRows)
    .map((point) =>
      row("td", [
        ...data.axes.map((axis, index) => axis.values[point.positions[index]].label),
        ...reports.map((report) => estimateText(estimateOf(point, report))),
      ]),
    );
  const header = row("th", [...data.axes.map((axis) => axis.name), ...reports]);
  main.append(
    element("h2", {}, "Estimates"),
    element("div", { className: "card" }, element("table", {}, header, ...rows)),
  );
  if (rows.length < data.points.length)
    main.append(notice(`the table has only the first ${mostTableRows} combinations`));
}

const made = data.points.reduce((sum, point) => sum + (point.estimates[0]?.n ?? 0), 0);
setHeading(
  data.model,
  `${counted(data.replications, "run")}${data.axes.length > 0 ? " for each combination" : ""}, seed ${data.seed}.` +
    (data.replications > 1 ? " Points are means, and bars are their 95% confidence intervals." : ""),
);
if (units.size === 0) main.append(notice("the model has no numeric reports to plot"));
else if (made < data.runs) main.append(notice(`the experiment was interrupted after ${made} of ${data.runs} runs`));
if (units.size > mostCharts) main.append(notice(`only the first ${mostCharts} of ${units.size} reports are shown`));
if (axes.length > 1) {
  main.append(
    element(
      "label",
      { className: "controls" },
      "Plot against",
      choice(
        axes.map((axis) => axis.name),
        drawAcross,
      ),
    ),
  );
}
main.append(plots);
addTable();
drawAcross(0);
