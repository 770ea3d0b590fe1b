// A lane of events for each component: messages in above, transitions in the middle, messages out below.

const laneHeight = 34;
const mostEventsInTooltip = 12;
const eventKinds = [
  { key: "input", label: "message in", prefix: "in ", colour: palette[2], offset: -9 },
  { key: "transition", label: "transition", prefix: "", colour: palette[0], offset: 0 },
  { key: "output", label: "message out", prefix: "out ", colour: palette[1], offset: 9 },
];

// The positions in `track` of the events between two places on the chart.
function eventsBetween(track, chart, left, right) {
  const [from, to] = [left, right].map((x) => countUpTo(track.times, chart.toDataXCoord(x) * timeUnit.seconds));
  return Array.from({ length: to - from }, (_, index) => from + index);
}

function drawLanes(pen, area, chart, components) {
  components.forEach((component, index) => {
    const middle = chart.toDomYCoord(components.length - index - 0.5);
    pen.fillStyle = index % 2 === 0 ? "#f3f5f8" : "#fff";
    pen.fillRect(area.x, middle - laneHeight / 2, area.w, laneHeight);
    for (const { key, colour, offset } of eventKinds) {
      const track = component.lane[key];
      pen.fillStyle = colour;
      for (const at of eventsBetween(track, chart, area.x, area.x + area.w)) {
        const x = chart.toDomXCoord(track.times[at] / timeUnit.seconds);
        pen.fillRect(Math.round(x) - 1, middle + offset - 4, 2, 8);
      }
    }
  });
}

function describeEvents(chart, component, x) {
  const events = [...eventKinds]
    .sort((a, b) => (a.key === "transition") - (b.key === "transition"))
    .flatMap(({ key, prefix }) => {
      const track = component.lane[key];
      return eventsBetween(track, chart, x - 5, x + 5).map((at) => ({
        time: track.times[at],
        text: prefix + track.texts[at],
      }));
    })
    .sort((a, b) => a.time - b.time);
  if (events.length === 0) return null;
  const lines = events.slice(0, mostEventsInTooltip).map(({ time, text }) => `${timeText(time, 10)}  ${text}`);
  if (events.length > lines.length) lines.push(`and ${events.length - lines.length} more; drag to zoom in`);
  return [component.path, ...lines].join("\n");
}

function addLanes(parent, components) {
  const legend = element("span", { className: "hint" });
  for (const { colour, label } of eventKinds) legend.append(" \u2003", swatch(colour, label));
  const target = addChartCard(parent, components.length * laneHeight + 24, element("span"), legend);
  target.classList.add("lanes");
  const ticks = components.map(({ path }, index) => ({ v: components.length - index - 0.5, label: asHtml(path) }));
  const chart = addTimeChart(
    target,
    [[0, null]],
    { valueRange: [0, components.length], ticker: () => ticks, drawGrid: false },
    { underlayCallback: (pen, area, drawn) => drawLanes(pen, area, drawn, components), yRangePad: 0 },
  );
  onHover(target, (x, y) => {
    const component = components[Math.floor(components.length - chart.toDataYCoord(y))];
    return component && describeEvents(chart, component, x);
  });
}
