// A lane for each process, which shows the line of the model at which it waits.

const processHeight = 22;
const mostProcessLanes = 16;
const placeColours = ["#9fd0f0", "#f5c26b", "#8fd4bd", "#e6b3d0", "#f3ec8e", "#c5ccd6", "#f0a985"];

function placeColour(place) {
  return placeColours[place % placeColours.length];
}

function placeText(place) {
  return `${data.places[place].label}  ${data.places[place].source}`;
}

// A process's last place is -1 once it has ended.
function endOf({ times, places }) {
  return places.at(-1) < 0 ? times.at(-1) : Math.min(data.end, data.waitsEnd ?? Infinity);
}

function drawProcess(pen, area, chart, process, top) {
  const { times, places } = process;
  const xOf = (seconds) => clamp(chart.toDomXCoord(seconds), area.x, area.x + area.w);
  const first = Math.max(countUpTo(times, view.from) - 1, 0);
  for (let at = first; at < times.length && times[at] <= view.to && places[at] >= 0; ++at) {
    const [left, right] = [xOf(times[at]), xOf(times[at + 1] ?? endOf(process))];
    pen.fillStyle = placeColour(places[at]);
    pen.fillRect(left, top + 2, Math.max(right - left - 1, 0.7), processHeight - 4);
    if (right - left > 56 && left > area.x + pen.measureText(process.name).width + 8)
      drawLabel(
        pen,
        `line ${data.places[places[at]].label.split(":").at(-1)}`,
        left + 4,
        top + processHeight / 2,
        "#475467",
      );
  }
  drawLabel(pen, process.name, area.x + 4, top + processHeight / 2);
}

function addProcessLanes(parent, processes) {
  const rows = Math.min(processes.length, mostProcessLanes);
  const count = hint();
  const target = addChartCard(parent, rows * processHeight + 22, "Where processes wait", count);
  target.classList.add("processes");
  const used = new Set(processes.flatMap((process) => process.places));
  const legend = data.places.flatMap((_, place) =>
    used.has(place) ? swatch(placeColour(place), placeText(place)) : [],
  );
  target.after(element("div", { className: "legend places" }, ...legend));
  let shown = [];
  const draw = (pen, area, chart) => {
    const present = processes.filter((process) => process.times[0] <= view.to && endOf(process) >= view.from);
    shown = present.slice(0, rows);
    count.textContent = present.length > rows ? `The first ${rows} of ${present.length} here; zoom in or filter` : "";
    if (data.waitsEnd !== null) drawGaps(pen, area, chart, [[data.waitsEnd, data.end]]);
    shown.forEach((process, row) => drawProcess(pen, area, chart, process, area.y + row * processHeight));
  };
  const describe = (x, y) => {
    const process = shown[Math.floor(y / processHeight)];
    const time = chart.toDataXCoord(x);
    const at = process && time <= endOf(process) ? countUpTo(process.times, time) - 1 : -1;
    if (at < 0 || process.places[at] < 0) return null;
    const until = at + 1 < process.times.length ? `to ${view.text(process.times[at + 1])}` : "on";
    return `${process.component.path}: ${process.name}\nwaits from ${view.text(process.times[at])} ${until}\n${placeText(process.places[at])}`;
  };
  const chart = addRowsChart(target, draw, { describe });
}
