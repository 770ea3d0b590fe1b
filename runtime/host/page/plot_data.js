// An experiment's estimates, looked up and put into words or CSV.

for (const point of data.points) {
  point.estimateOf = new Map(point.estimates.map((estimate) => [estimate.name, estimate]));
  point.curveOf = new Map(point.curves.map((curve) => [curve.name, curve]));
}

// One item of each name.
function distinct(items, name) {
  return [...new Map(items.map((item) => [item[name], item])).values()];
}

const parts = distinct(
  data.points.flatMap((point) => point.estimates),
  "name",
);

function withUnit(name, unit) {
  return unit ? `${name} (${unit})` : name;
}

function valueOn(point, across) {
  return data.axes[across].values[point.positions[across]];
}

// The swept values, but for that of the axis `across`.
function labelOf(point, across = -1) {
  return data.axes
    .flatMap((axis, index) => (index === across ? [] : `${axis.name} = ${valueOn(point, index).label}`))
    .join(", ");
}

// As the plotting library takes it: low, middle, high.
function intervalOf(estimate) {
  if (!Number.isFinite(estimate?.mean)) return null;
  const half = Number.isFinite(estimate.ci95) ? estimate.ci95 : 0;
  return [estimate.low ?? estimate.mean - half, estimate.mean, estimate.high ?? estimate.mean + half];
}

function estimateText(estimate, unit) {
  if (!estimate) return "";
  if (estimate.n === 0) return "none";
  const mean = formatNumber(estimate.mean, 5) + unit;
  if ("low" in estimate) return `${mean} (${formatNumber(estimate.low, 2)} to ${formatNumber(estimate.high, 2)})`;
  return Number.isFinite(estimate.ci95) ? `${mean} ± ${formatNumber(estimate.ci95, 2)}${unit}` : mean;
}

// A curve's estimate at its place `at`.
function momentOf(curve, at) {
  return at < curve?.means.length ? { mean: curve.means[at], ci95: curve.ci95s[at], n: curve.counts[at] } : undefined;
}

// Text that does not begin with a letter is quoted twice, as in all our files, so that no spreadsheet runs it.
function csvCell(value) {
  if (typeof value === "number") return String(value);
  if (value === undefined || value === "nan") return "";
  const text = /^([a-z]|-inf$)/i.test(value) ? value : JSON.stringify(value);
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function sweptCells(point) {
  return data.axes
    .map((_, index) => valueOn(point, index))
    .map(({ label, number }) => (number === "nan" ? label : number));
}

// The header of each row is `columns`, after the swept values.
function saveButton(name, columns, rowsOf) {
  const save = () => {
    const rows = data.points.flatMap((point) => rowsOf(point).map((row) => [...sweptCells(point), ...row]));
    const header = [...data.axes.map((axis) => axis.name), ...columns];
    const text = [header, ...rows].map((row) => `${row.map(csvCell).join()}\n`).join("");
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    element("a", { href, download: `${data.model}-${name.replace(/[^\w.-]+/g, "_")}.csv` }).click();
    URL.revokeObjectURL(href);
  };
  return button("Save CSV", save, { className: "save" });
}

const hasDifferences = data.points.some((point) => point.estimates.some((estimate) => estimate.difference));

function saveEstimates(name, isWanted) {
  const columns = ["report", "mean", "ci95", "n", ...(hasDifferences ? ["difference", "difference_ci95"] : [])];
  return saveButton(name, columns, (point) =>
    point.estimates
      .filter(isWanted)
      .map(({ name, mean, ci95, n, difference }) => [name, mean, ci95, n, difference?.mean, difference?.ci95])
      .map((row) => row.slice(0, columns.length)),
  );
}
