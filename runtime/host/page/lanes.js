// A lane of events for each component: messages in above, transitions in the middle, messages out below.

const laneHeight = 44;
const mostEventsInText = 12;
const reachInPixels = 6;
// In the order of LoggedEvent::Kind.
const eventKinds = [
  { label: "message in", prefix: "in ", colour: palette[2], offset: 17 },
  { label: "transition", prefix: "", colour: palette[0], offset: 25 },
  { label: "message out", prefix: "out ", colour: palette[1], offset: 33 },
];

function eventText(event) {
  return eventKinds[events.kinds[event]].prefix + events.texts[event];
}

function eventTimeText(event) {
  return view.format.text(events.times[event], 1e-9 * Math.min(view.length, 1));
}

function eventsBetween(component, from, to) {
  component.times ??= component.events.map((event) => events.times[event]);
  return component.events.slice(countUpTo(component.times, from), countUpTo(component.times, to));
}

// One event that stays on show, from which the reader steps through those of the filtered components.
const pinned = {
  event: null,
  components: new Set(),
  text: element("pre"),
  panel: element("div", { className: "pinned", hidden: true }),

  show(event) {
    this.event = event;
    remember("event", event);
    this.panel.hidden = event === null;
    if (event === null) return;
    const { path } = data.components[events.components[event]];
    this.text.textContent = `${eventTimeText(event)}  ${path}  ${eventText(event)}`;
    view.pin(events.times[event]);
  },

  // From the pinned event, or else from the cursor or the edge of the view.
  step(by) {
    const start = view.pinned ?? (by > 0 ? view.from : view.to);
    let event = this.event ?? countUpTo(events.times, start) - (by > 0 ? 1 : 0);
    const from = events.times[this.event] ?? start;
    do event += by;
    while (event in events.times && !this.components.has(events.components[event]));
    if (!(event in events.times)) return;
    this.show(event);
    const [early, late] = extent([from, events.times[event]]);
    if (events.gaps.some(([first, last]) => first < late && last > early))
      this.text.append(hint("\nSome events on the way here were left out."));
  },

  copy() {
    getSelection().selectAllChildren(this.text);
    document.execCommand("copy");
  },
};

pinned.panel.append(
  pinned.text,
  element(
    "span",
    { className: "buttons" },
    button("Previous", () => pinned.step(-1)),
    button("Next", () => pinned.step(1)),
    button("Copy", () => pinned.copy()),
    button("Close", () => view.pin(null)),
  ),
);
Object.assign(view.keys, { n: () => pinned.step(1), p: () => pinned.step(-1) });
view.onChange(() => pinned.event !== null && view.pinned !== events.times[pinned.event] && pinned.show(null));

function drawLanes(pen, area, chart, components) {
  components.forEach((_, row) => {
    pen.fillStyle = row % 2 === 0 ? "#f3f5f8" : "#fff";
    pen.fillRect(area.x, area.y + row * laneHeight, area.w, laneHeight);
  });
  drawGaps(pen, area, chart, events.gaps);
  const [from, to] = chart.xAxisRange();
  components.forEach((component, row) => {
    const top = area.y + row * laneHeight;
    const drawnAt = [];
    for (const event of eventsBetween(component, from, to)) {
      const kind = events.kinds[event];
      const x = Math.round(area.x + ((events.times[event] - from) / (to - from)) * area.w);
      if (drawnAt[kind] === x) continue;
      drawnAt[kind] = x;
      pen.fillStyle = eventKinds[kind].colour;
      pen.fillRect(x - 1, top + eventKinds[kind].offset, 2, 7);
    }
    drawLabel(pen, component.path, area.x + 4, top + 9);
  });
}

function addLanes(parent, components) {
  const legend = eventKinds.map(({ colour, label }) => swatch(colour, label));
  if (events.gaps.length > 0)
    legend.push(swatch("repeating-linear-gradient(135deg, #98a2b3 0 1px, #fff 0 4px)", "left out"));
  const target = addChartCard(
    parent,
    components.length * laneHeight + 22,
    "Events",
    element("span", { className: "legend hint" }, ...legend),
  );
  target.classList.add("lanes");
  const near = (x, y) => {
    const component = components[Math.floor(y / laneHeight)];
    const [from, to] = [x - reachInPixels, x + reachInPixels].map((each) => chart.toDataXCoord(each));
    return { component, found: component ? eventsBetween(component, from, to) : [] };
  };
  const describe = (x, y) => {
    const { component, found } = near(x, y);
    const lines = found.slice(0, mostEventsInText).map((event) => `${eventTimeText(event)}  ${eventText(event)}`);
    if (found.length > lines.length) lines.push(`and ${found.length - lines.length} more; zoom in`);
    const time = chart.toDataXCoord(x);
    if (events.gaps.some(([from, to]) => time >= from && time <= to)) lines.push("The events here were left out.");
    return component && lines.length > 0 ? [component.path, ...lines].join("\n") : null;
  };
  const onPick = (x, y) => {
    const distance = (event) =>
      Math.hypot(
        chart.toDomXCoord(events.times[event]) - x,
        eventKinds[events.kinds[event]].offset + 4 - (y % laneHeight),
      );
    const { found } = near(x, y);
    if (found.length === 0) view.pin(chart.toDataXCoord(x));
    else pinned.show(found.reduce((best, event) => (distance(event) < distance(best) ? event : best)));
  };
  const chart = addRowsChart(target, (pen, area, drawn) => drawLanes(pen, area, drawn, components), {
    describe,
    onPick,
  });
}
