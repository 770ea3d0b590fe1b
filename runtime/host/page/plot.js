// The page of --plot: a chart for each report against one swept parameter, one for each list against its index, one
// for each report over time, and a table.

const mostCharts = 48;
const mostTableRows = 500;

const axes = data.axes.length > 0 ? data.axes : [{ name: "", unit: "", values: [{ label: "all runs" }] }];
const scalars = parts.filter((part) => !("list" in part));
const lists = distinct(
  parts.filter((part) => "list" in part),
  "list",
);
const plots = element("div");
const shown = { across: 0, differences: false };
let charts = [];

function firstOf(items, most, what, parent) {
  if (items.length > most) parent.append(notice(`only ${most} of ${items.length} ${what} are shown`));
  return items.slice(0, most);
}

function lookUp(point, name) {
  const estimate = point?.estimateOf.get(name);
  return { point, estimate: shown.differences ? estimate?.difference : estimate };
}

function limitsOf(part) {
  return shown.differences ? [] : (part.limits ?? []);
}

// A line for each combination of the other axes.
function linesAcross(across) {
  const lines = new Map();
  for (const point of data.points) {
    const label = labelOf(point, across);
    if (!lines.has(label)) lines.set(label, { label, points: [] });
    lines.get(label).points[point.positions[across] ?? 0] = point;
  }
  return [...lines.values()];
}

// A line for each combination. If they are too many, the best and its contenders go first.
function linesOfPoints(parent) {
  const order = ({ rank }) => (data.points.length <= mostLines || rank === "best" ? 0 : rank ? 1 : 2);
  const points = [...data.points].sort((a, b) => order(a) - order(b));
  const label = (point) => labelOf(point) + (point.rank === "best" ? " (best)" : "");
  return firstOf(points, mostLines, "combinations", parent).map((point) => ({ label: label(point), point }));
}

// A chart takes its size when it is made, so all the cards are laid out first.
function addCharts(lines, cards) {
  const grid = element("div", { className: "cards" });
  plots.append(legendOf(lines), grid);
  const targets = cards.map(({ title, unit, save }) => addChartCard(grid, 280, withUnit(title, unit), save));
  charts.push(...cards.map((card, index) => drawEstimates(targets[index], card)));
}

function addScalarCharts() {
  const lines = firstOf(linesAcross(shown.across), mostLines, "lines", plots);
  const used = new Set(data.points.map((point) => point.positions[shown.across] ?? 0));
  const values = axes[shown.across].values.map((value, position) => ({ ...value, position }));
  const axis = { ...axes[shown.across], values: values.filter(({ position }) => used.has(position)) };
  const cards = firstOf(scalars, mostCharts, "reports", plots).map((part) => ({
    title: part.name,
    unit: part.unit,
    save: saveEstimates(part.name, ({ name }) => name === part.name),
    axis,
    lines: lines.map(({ label, points }) => ({ label, at: ({ position }) => lookUp(points[position], part.name) })),
    hasBars: true,
    limits: limitsOf(part),
  }));
  addCharts(lines, cards);
}

function addListCharts() {
  plots.append(element("h2", {}, "Lists and maps"));
  const lines = linesOfPoints(plots);
  const cards = firstOf(lists, mostCharts, "lists", plots).map(({ list, unit }) => {
    const elements = parts.filter((part) => part.list === list);
    const isTime = elements.every(({ index }) => /^-?[\d.]+s$/.test(index));
    const numberOf = (index) => (isTime ? parseFloat(index) : /^-?\d/.test(index) ? Number(index) : NaN);
    const values = elements.map(({ name, index }) => ({ name, label: index, number: numberOf(index) }));
    return {
      title: list.replace(/\[\*\]$/, ""),
      unit,
      save: saveEstimates(list.replace("[*]", ""), (estimate) => estimate.list === list),
      axis: { name: "index", unit: isTime ? "s" : "", values },
      lines: lines.map(({ label, point }) => ({ label, at: ({ name }) => lookUp(point, name) })),
      hasBars: false,
      limits: limitsOf(elements[0]),
    };
  });
  addCharts(lines, cards);
}

function drawPlots(changes) {
  Object.assign(shown, changes);
  for (const chart of charts) chart.destroy();
  charts = [];
  plots.replaceChildren();
  if (scalars.length > 0) addScalarCharts();
  if (lists.length > 0) addListCharts();
}

function addCurves(curves) {
  const length = extent(data.points.map((point) => point.curves[0]?.means.length ?? 1))[1];
  const stride = extent(data.points.map((point) => point.curves[0]?.stride ?? 1))[1];
  const view = new TimeView((length - 1) * stride * data.every);
  const section = main.appendChild(element("div", {}, element("h2", {}, "Over time")));
  if (stride > 1) section.append(notice(`only one moment in ${stride} is drawn; --series writes them all`));
  const lines = linesOfPoints(section);
  section.append(
    element("div", { className: "controls toolbar" }, ...view.controls()),
    TimeView.help(),
    legendOf(lines),
  );
  for (const curve of firstOf(curves, mostCharts, "reports", section)) addCurveChart(section, view, curve, lines);
  view.tell();
}

function addTable() {
  main.append(
    element(
      "h2",
      {},
      "Estimates",
      saveEstimates("estimates", () => true),
    ),
  );
  const columns = firstOf([...scalars, ...parts.filter((part) => "list" in part)], mostCharts, "columns", main);
  const hasRanks = data.points.some((point) => point.rank);
  const row = (tag, cells, className = "") =>
    element("tr", { className }, ...cells.map((cell) => element(tag, {}, cell)));
  const rows = firstOf(data.points, mostTableRows, "combinations", main).map((point) =>
    row(
      "td",
      [
        ...(hasRanks ? [point.rank ?? ""] : []),
        ...data.axes.map((_, index) => valueOn(point, index).label),
        `${point.runs}${point.short ? "*" : ""}`,
        ...columns.map(({ name, unit }) => estimateText(point.estimateOf.get(name), unit)),
      ],
      point.rank,
    ),
  );
  const names = [
    ...(hasRanks ? [""] : []),
    ...data.axes.map(({ name }) => name),
    "runs",
    ...columns.map(({ name }) => name),
  ];
  main.append(element("div", { className: "card" }, element("table", {}, row("th", names), ...rows)));
  if (data.points.some((point) => point.short))
    main.append(notice("* marks a combination that falls short of --precision"));
}

const [fewestRuns, mostRuns] = extent(data.points.map((point) => point.runs));
setHeading(
  data.model,
  `${fewestRuns < mostRuns ? `${fewestRuns} to ` : ""}${counted(mostRuns, "run")}` +
    `${data.axes.length > 0 ? " for each combination" : ""}, seed ${data.seed}.` +
    (mostRuns > 1 ? " Points are means; bars and bands are their 95% confidence intervals." : ""),
);
const curves = distinct(
  data.points.flatMap((point) => point.curves),
  "name",
);
main.append(...data.notices.map(notice));
if (parts.length + curves.length === 0) main.append(notice("the model has no numeric reports to plot"));
if (data.verdict) main.append(element("p", { className: "verdict" }, data.verdict));

const controls = main.appendChild(element("div", { className: "controls" }));
if (axes.length > 1) {
  const names = axes.map((axis) => axis.name);
  controls.append(
    element(
      "label",
      {},
      "Plot against ",
      choice("Plot against", names, (across) => drawPlots({ across })),
    ),
  );
}
if (hasDifferences)
  controls.append(
    choice("Show", ["Means", "Differences from the baseline"], (index) => drawPlots({ differences: index > 0 })),
  );
main.append(plots);
drawPlots({});
if (curves.length > 0) addCurves(curves);
if (parts.length > 0) addTable();
