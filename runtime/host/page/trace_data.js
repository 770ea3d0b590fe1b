// A trace's variables and events, looked up by time and by the filter.

const view = new TimeView(data.end);
const { events } = data;

data.components.forEach((component, number) => {
  Object.assign(component, { number, events: [] });
  for (const variable of component.variables) variable.component = component;
});
events.components.forEach((number, event) => data.components[number].events.push(event));

// A ramp leads in a straight line to its change; otherwise a value holds until the next.
function valueAt(variable, seconds) {
  const { times, values, ramps } = variable;
  const next = countUpTo(times, seconds);
  if (next === 0) return "absent";
  if (!ramps?.[next]) return values[next - 1];
  const share = (seconds - times[next - 1]) / (times[next] - times[next - 1]);
  return values[next - 1] + (values[next] - values[next - 1]) * share;
}

function valueText(variable, value) {
  return variable.members?.[value] ?? formatNumber(value) + (Number.isFinite(value) ? (variable.unit ?? "") : "");
}

// A value that holds says since when, unless changes were dropped.
function readoutText(variable, seconds) {
  const next = countUpTo(variable.times, seconds);
  const value = valueText(variable, valueAt(variable, seconds));
  if (next === 0 || variable.ramps || variable.thinned || variable.sampled) return `${value} at ${view.text(seconds)}`;
  return `${value} since ${view.text(variable.times[next - 1])}`;
}

// The [time, value] of each change between two times, and of both ends.
function pointsOf(variable, from, to) {
  const [first, last] = [from, to].map((seconds) => countUpTo(variable.times, seconds));
  const inside = variable.times.slice(first, last).map((time, at) => [time, variable.values[first + at]]);
  return [[from, valueAt(variable, from)], ...inside, [to, valueAt(variable, to)]];
}

// Whether a word of the filter matches a text. In quotes it must match all of it.
function matcherOf(word) {
  const [, whole] = /^"(.*)"$/.exec(word) ?? [];
  const literal = (whole ?? word).replace(/[.+^${}()|[\]\\]/g, "\\$&");
  // A `*` within brackets stays there, so that `cell[*]` is not also what is inside a cell.
  const pattern = literal
    .replaceAll("?", ".")
    .replace(/\*+(?=([^[]*\])?)/g, (_, inside) => (inside ? "[^\\]]*" : ".*"));
  const expression = new RegExp(whole === undefined ? pattern : `^${pattern}$`, whole === undefined ? "i" : "");
  return (text) => expression.test(text);
}

// What the filter leaves: whole components, and single variables and processes by their names.
function selectionOf(filter) {
  const words = filter.replace(/\[[^\]]*\]/g, (index) => index.replace(/,\s+/g, ",")).match(/"[^"]*"|\S+/g) ?? [];
  const matchers = words.map(matcherOf);
  const matches = (text) => matchers.length === 0 || matchers.some((matcher) => matcher(text));
  const selection = { components: [], variables: [], named: new Set(), processes: [] };
  for (const component of data.components) {
    const isWhole = matches(component.path);
    const isWanted = ({ name }) => isWhole || matches(`${component.path}.${name}`);
    if (isWhole) selection.components.push(component);
    for (const variable of component.variables.filter(isWanted)) {
      selection.variables.push(variable);
      if (!isWhole) selection.named.add(variable);
    }
    for (const process of (component.processes ?? []).filter(isWanted))
      selection.processes.push({ component, ...process });
  }
  return selection;
}

// Hatches the stretches of which the page lacks something.
function drawGaps(pen, area, chart, gaps) {
  const tile = element("canvas", { width: 8, height: 8 }).getContext("2d");
  tile.fillStyle = "#c5ccd6";
  for (let at = 0; at < 8; ++at) tile.fillRect(at, 7 - at, 1.5, 1);
  pen.fillStyle = pen.createPattern(tile.canvas, "repeat");
  for (const gap of gaps) {
    const [left, right] = gap.map((seconds) => clamp(chart.toDomXCoord(seconds), area.x - 2, area.x + area.w + 2));
    if (right > area.x && left < area.x + area.w) pen.fillRect(left, area.y, Math.max(right - left, 2), area.h);
  }
}

// A chart of rows that `draw(pen, area, chart)` paints by itself.
function addRowsChart(target, draw, handlers) {
  return view.addChart(target, [[0, null]], {
    valueAxis: { valueRange: [0, 1], ticker: () => [], drawGrid: false },
    options: { underlayCallback: draw, yRangePad: 0 },
    ...handlers,
  });
}

function drawLabel(pen, text, x, y, colour = ink) {
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}
