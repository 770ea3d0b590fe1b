// The charts of a plot: estimates against a swept value or a list's index, and reports over time.

const mostPlacesWithBars = 24;
const dashes = [null, [7, 4], [2, 3]];
const mostLines = palette.length * dashes.length;

function styleOf(index) {
  return { color: palette[index % palette.length], strokePattern: dashes[Math.floor(index / palette.length)] };
}

function legendOf(lines) {
  const entries = lines.map(({ label }, index) => {
    const { color, strokePattern: dash } = styleOf(index);
    const dashed = dash && `repeating-linear-gradient(90deg, ${color} 0 ${dash[0]}px, #fff 0 ${dash[0] + dash[1]}px)`;
    return swatch(dashed ?? color, label);
  });
  return element("div", { className: "legend lines" }, ...(lines.length > 1 ? entries : []));
}

function lineOptions(lines) {
  const names = lines.map((_, index) => `line ${index}`);
  return {
    labels: ["x", ...names],
    series: Object.fromEntries(names.map((name, index) => [name, styleOf(index)])),
    customBars: true,
    fillAlpha: 0.12,
    strokeWidth: 2,
    yRangePad: 12,
  };
}

// From left to right: by size if all are numbers, and otherwise evenly, as they were given.
function placesOf(values) {
  const numeric = values.every((value) => Number.isFinite(value.number));
  const places = values.map((value, order) => ({ ...value, x: numeric ? value.number : order }));
  return { numeric, places: places.sort((a, b) => a.x - b.x) };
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

// Names as far apart as they fit.
function namedAxis(places) {
  const ticker = (_, __, pixels) => {
    const stride = Math.ceil((places.length * 70) / pixels);
    const letters = Math.floor(((pixels - 60) * stride) / places.length / 7);
    const cut = (label) => (label.length > letters ? `${label.slice(0, letters - 1)}…` : label);
    return places
      .filter((_, index) => index % stride === 0)
      .map(({ x, label }) => ({ v: x, label: asHtml(cut(label)) }));
  };
  return { ticker };
}

// `axis` has a name, a unit and values. Each line has a label, and `at(place)` gives its estimate and point there.
// `limits` are the values of --subject-to for this report.
function drawEstimates(target, { axis, lines, unit, hasBars, limits }) {
  const { numeric, places } = placesOf(axis.values);
  const rows = places.map((place) => [place.x, ...lines.map((line) => intervalOf(line.at(place).estimate))]);
  const [left, right] = [places[0].x, places.at(-1).x];
  const margin = numeric && left < right ? (right - left) / 25 : 0.5;
  const drawMarks = (pen, area, chart) => {
    pen.strokeStyle = ink;
    pen.lineWidth = 1;
    for (const limit of limits) {
      for (let x = area.x; x < area.x + area.w; x += 9) pen.strokeRect(x, Math.round(chart.toDomYCoord(limit)), 4, 0);
    }
    for (const place of places) {
      for (const { estimate, point } of lines.map((line) => line.at(place))) {
        if (!hasBars || point?.rank !== "best" || !Number.isFinite(estimate?.mean)) continue;
        pen.beginPath();
        pen.arc(...chart.toDomCoords(place.x, estimate.mean), 9, 0, 2 * Math.PI);
        pen.stroke();
      }
    }
  };
  const bounds = rows.flatMap((row) => row.slice(1).flat()).filter(Number.isFinite);
  const [low, high] = extent([...bounds, ...limits]);
  const isWhole = (values) => values.every(Number.isInteger);
  const chart = new Dygraph(target, rows, {
    ...chartStyle,
    ...lineOptions(lines),
    plotter: [
      ...(numeric ? [Dygraph.Plotters.errorPlotter] : []),
      ...((hasBars && places.length <= mostPlacesWithBars) || !numeric || places.length === 1 ? [drawIntervals] : []),
      Dygraph.Plotters.linePlotter,
    ],
    strokeWidth: numeric ? 2 : 0,
    drawPoints: places.length <= 4 * mostPlacesWithBars || !numeric,
    pointSize: hasBars || !numeric ? 3.5 : 2,
    xlabel: asHtml(withUnit(axis.name, numeric ? axis.unit : "")),
    dateWindow: [left - margin, right + margin],
    rightGap: 16,
    underlayCallback: drawMarks,
    axes: {
      x: { ...(numeric ? numberAxis(isWhole(places.map(({ x }) => x)), 45) : namedAxis(places)), ...centredLabels },
      y: { ...numberAxis(isWhole(bounds), 30), axisLabelWidth: 52, valueRange: low < high ? [low, high] : null },
    },
  });

  let chosen = 0;
  const describe = (x) => {
    const distance = (index) => Math.abs(chart.toDomXCoord(places[index].x) - x);
    chosen = places.reduce((best, _, index) => (distance(index) < distance(best) ? index : best), 0);
    const place = places[chosen];
    const values = lines
      .filter((line) => line.at(place).estimate)
      .map((line) => `${line.label || target.ariaLabel}: ${estimateText(line.at(place).estimate, unit)}`);
    return [axis.name ? `${axis.name} = ${place.label}` : place.label, ...values].join("\n");
  };
  const step = (by) => () => {
    const { x } = places[clamp(chosen + (tooltip.hidden ? 0 : by), 0, places.length - 1)];
    describeAt(target, describe, chart.toDomXCoord(x), 20);
  };
  onHover(target, describe);
  onKeys(target, { ArrowLeft: step(-1), ArrowRight: step(1), Escape: hideTooltip });
  return chart;
}

// `lines` have a label and a point each.
function addCurveChart(parent, view, { name, unit, stride }, lines) {
  const period = data.every * stride;
  const timeOf = (at) => Number((at * period).toPrecision(15));
  const curves = lines.map(({ point }) => point.curveOf.get(name));
  const length = Math.max(...curves.map((curve) => curve?.means.length ?? 0));
  const rows = Array.from({ length }, (_, at) => [
    timeOf(at),
    ...curves.map((curve) => intervalOf(momentOf(curve, at))),
  ]);
  const points = (from, to) =>
    rows
      .filter(([time]) => time >= from && time <= to)
      .flatMap(([time, ...all]) => all.map((each) => [time, each?.[1]]));
  const extremes = view.extremes(points, (value) => formatNumber(value, 5) + unit);
  const save = saveButton(`${name}-over-time`, ["time", "report", "mean", "ci95", "n"], (point) => {
    const curve = point.curveOf.get(name);
    return (curve?.means ?? []).map((mean, at) => [timeOf(at), name, mean, curve.ci95s[at], curve.counts[at]]);
  });
  const target = addChartCard(parent, 200, withUnit(name, unit), extremes.node, save);
  const isWhole = rows.every((row) => row.slice(1).every((interval) => interval?.every(Number.isInteger) ?? true));
  const chart = view.addChart(target, rows.length > 0 ? rows : [[0, ...lines.map(() => null)]], {
    valueAxis: numberAxis(isWhole, 30),
    options: { ...lineOptions(lines), underlayCallback: extremes.draw },
    describe: (x) => {
      const at = clamp(Math.round(chart.toDataXCoord(x) / period), 0, length - 1);
      const values = lines.map(
        ({ label }, index) => `${label || name}: ${estimateText(momentOf(curves[index], at), unit)}`,
      );
      return [view.text(timeOf(at)), ...values].join("\n");
    },
  });
}
