// A chart of one report, state variable or count of waiting processes over time.

// What goes up and down says the most: first counts, such as a queue. Then comes what only grows, and last what stays.
function dullnessOf(variable) {
  const numbers = variable.values.filter(Number.isFinite);
  if (variable.values.length === 1) return 3;
  const goes = (sign) => numbers.some((value, at) => sign * (value - numbers[at - 1]) > 0);
  if (!variable.members && !(goes(1) && goes(-1))) return 2;
  return numbers.every(Number.isInteger) ? 0 : 1;
}

function byInterest(variables) {
  for (const variable of variables) variable.dullness ??= dullnessOf(variable);
  return [...variables].sort((a, b) => a.dullness - b.dullness);
}

function valueAxisOf({ members, values }) {
  if (!members) return numberAxis(values.filter(Number.isFinite).every(Number.isInteger), 22);
  return {
    valueRange: [0, Math.max(members.length - 1, 1)],
    ticker: () => members.map((name, rank) => ({ v: rank, label: asHtml(name) })),
  };
}

// The corners of the line, with null where it breaks off.
function cornersOf({ times, values, ramps }) {
  const shown = (value) => (Number.isFinite(value) ? value : null);
  const rows = [];
  times.forEach((time, at) => {
    if (at > 0 && !ramps?.[at]) rows.push([time, shown(values[at - 1])]);
    rows.push([time, shown(values[at])]);
  });
  return [...rows, [data.end, shown(values.at(-1))]];
}

function titleOf({ component, name, unit, role }) {
  if (role === "waiting") return `${component.path} at ${name}`;
  return `${component.path}.${name}${unit ? ` (${unit})` : ""}`;
}

function addVariableChart(parent, variable) {
  const readout = element("span", { className: "readout" });
  const points = (from, to) => (variable.members ? [] : pointsOf(variable, from, to));
  const extremes = view.extremes(points, (value) => valueText(variable, value));
  const height = variable.members ? Math.min(50 + 18 * variable.members.length, 400) : 120;
  const target = addChartCard(parent, height, titleOf(variable), extremes.node, readout);
  if (variable.thinned)
    target.after(
      hint(
        `Thinned: of each ${view.format.duration(variable.thinned, variable.thinned / 100)}, only the lowest, the highest and the last value are here.`,
      ),
    );
  if (variable.sampled) target.after(hint("Sampled: in a network this large, it is not computed after every step."));
  const underlayCallback = (pen, area, chart) => {
    if (variable.thinned || variable.sampled)
      drawGaps(pen, { ...area, y: area.y + area.h - 6, h: 6 }, chart, [[0, data.end]]);
    extremes.draw(pen, area, chart);
  };
  view.addChart(target, cornersOf(variable), {
    valueAxis: valueAxisOf(variable),
    options: { colors: [palette[variable.component.number % 4]], strokeWidth: 1.5, yRangePad: 8, underlayCallback },
    onCursor: () => (readout.textContent = readoutText(variable, view.cursor ?? Math.min(view.to, data.end))),
  });
}
