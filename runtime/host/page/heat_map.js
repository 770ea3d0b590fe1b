// An array of components as a picture: one variable of each, at the time of the cursor.

const leastStrip = 25; // a one-dimensional array that is shorter reads better as charts
const longestStrip = 200; // a longer one is wrapped into rows, so that each cell can be seen
const largestGrid = 1 << 22;
const sliderSteps = 1000;
// Both scales run from light to dark, so that they can be read without telling hues apart.
const ramp = [
  [255, 247, 204],
  [253, 196, 84],
  [120, 160, 190],
  [40, 90, 160],
  [16, 24, 64],
];
const noValue = [255, 255, 255];

function memberColours(count) {
  if (count <= 3) return ["#e8ecf1", "#e69f00", "#1c2430"];
  return ["#e8ecf1", "#56b4e9", "#d55e00", "#1c2430", "#f0e442", "#0072b2", "#cc79a7", "#009e73"];
}

// The arrays worth a heat map, each with its components' places.
function findGrids(components) {
  const arrays = new Map();
  for (const component of components.filter(({ variables }) => variables.length > 0)) {
    const [, name, row, column] = /^(.*)\[(?:(-?\d+),)?(-?\d+)\]$/.exec(component.path) ?? [];
    if (name === undefined) continue;
    if (!arrays.has(name)) arrays.set(name, { name, flat: row === undefined, cells: [] });
    arrays.get(name).cells.push({ component, row: Number(row ?? 0), column: Number(column) });
  }
  for (const grid of arrays.values()) {
    const [top, bottom] = extent(grid.cells.map((cell) => cell.row));
    const [left, right] = extent(grid.cells.map((cell) => cell.column));
    Object.assign(grid, { width: right - left + 1, height: bottom - top + 1 });
    for (const cell of grid.cells) cell.place = (cell.row - top) * grid.width + cell.column - left;
    if (!grid.flat || grid.width <= longestStrip) continue;
    const width = Math.ceil(Math.sqrt(2.5 * grid.width));
    Object.assign(grid, { width, height: Math.ceil(grid.width / width) });
  }
  return [...arrays.values()].filter(
    (grid) => grid.cells.length >= (grid.flat ? leastStrip : 4) && grid.width * grid.height <= largestGrid,
  );
}

function rampColour(fraction) {
  const at = fraction * (ramp.length - 1);
  const below = Math.min(Math.floor(at), ramp.length - 2);
  return ramp[below].map((part, index) => Math.round(part + (ramp[below + 1][index] - part) * (at - below)));
}

// The colour of each value of these variables, as red, green and blue, and the legend that explains it. The reader
// may choose a member's colour, after which `redraw` is called.
function colourScale(variables, redraw) {
  const [{ members }] = variables;
  if (members) {
    const colours = memberColours(members.length);
    const parts = [];
    const legend = members.map((name, rank) => {
      const input = element("input", { type: "color", value: colours[rank % colours.length] });
      const read = () => (parts[rank] = input.value.match(/\w\w/g).map((hex) => parseInt(hex, 16)));
      input.addEventListener("input", () => (read(), redraw()));
      read();
      return element("label", {}, input, name);
    });
    return { colourOf: (value) => parts[value] ?? noValue, legend };
  }
  const [low, high] = extent(variables.flatMap((variable) => extent(variable.values)));
  const stops = ramp.map((parts) => `rgb(${parts})`).join();
  const bar = element("span", { className: "swatch ramp", style: `background: linear-gradient(to right, ${stops})` });
  return {
    colourOf: (value) =>
      Number.isFinite(value) ? rampColour(clamp((value - low) / (high - low || 1), 0, 1)) : noValue,
    legend: [element("span", {}, valueText(variables[0], low), bar, valueText(variables[0], high))],
  };
}

// Moves the cursor from where it is, or from the start, to the end of the stretch on show.
function playButton() {
  let timer = null;
  const pause = () => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  };
  const play = button("Play", () => {
    if (timer !== null) return pause();
    if (!(view.pinned >= view.from && view.pinned < view.to)) view.pin(view.from);
    play.textContent = "Pause";
    timer = setInterval(() => {
      view.pin(Math.min(view.pinned + view.span / 200, view.to));
      if (view.pinned >= Math.min(view.to, data.end)) pause();
    }, 40);
  });
  return play;
}

// Returns a function that marks the cell of a component, if it has one.
function addHeatMap(parent, grid, onPick) {
  const canvas = element("canvas", { width: grid.width, height: grid.height });
  const mark = element("div", { className: "chosen", hidden: true });
  const map = element("div", { className: "heat-map", tabIndex: 0, role: "group", ariaLabel: grid.name }, canvas, mark);
  const isStrip = grid.flat && grid.height === 1;
  map.style.width = isStrip ? "100%" : `min(100%, ${(420 * grid.width) / grid.height}px)`;
  if (isStrip) canvas.style.height = "48px";
  const slider = element("input", { type: "range", max: sliderSteps, ariaLabel: "Time" });
  const clock = element("output");
  const legend = element("div", { className: "legend" });
  const cells = new Map(grid.cells.map((cell) => [cell.place, cell]));
  const now = () => view.cursor ?? data.end;
  let [variables, colourOf, drawnAt, chosen] = [];

  const redraw = () => {
    const image = new ImageData(grid.width, grid.height);
    drawnAt = now();
    grid.cells.forEach((cell, index) => {
      if (variables[index]) image.data.set([...colourOf(valueAt(variables[index], drawnAt)), 255], 4 * cell.place);
    });
    canvas.getContext("2d").putImageData(image, 0, 0);
  };
  const offered = grid.cells[0].component.variables;
  const names = [...offered].sort((a, b) => (a.role === "private") - (b.role === "private")).map(({ name }) => name);
  const choose = (number) => {
    variables = grid.cells.map((cell) => cell.component.variables.find(({ name }) => name === names[number]));
    const scale = colourScale(variables.filter(Boolean), redraw);
    colourOf = scale.colourOf;
    legend.replaceChildren(...scale.legend);
    redraw();
  };
  const cellAt = (x, y) =>
    cells.get(
      Math.floor((y / map.clientHeight) * grid.height) * grid.width + Math.floor((x / map.clientWidth) * grid.width),
    );
  const describe = (x, y) => {
    const component = cellAt(x, y)?.component;
    const line = (variable) => `${variable.name} = ${readoutText(variable, now())}`;
    return (
      component &&
      [component.path, ...component.variables.filter(({ role }) => role !== "private").map(line)].join("\n")
    );
  };
  const pick = (cell) => cell && onPick(cell.component.path);
  const move = (down, right) => () => {
    const place = chosen?.place ?? grid.cells[0].place;
    const [row, column] = [Math.floor(place / grid.width), place % grid.width];
    pick(chosen ? cells.get((row + down) * grid.width + clamp(column + right, 0, grid.width - 1)) : grid.cells[0]);
    describeAt(map, describe, mark.offsetLeft + mark.offsetWidth / 2, mark.offsetTop + mark.offsetHeight / 2);
  };

  slider.addEventListener("input", () => view.pin(view.from + (view.span * slider.valueAsNumber) / sliderSteps));
  map.addEventListener("click", (event) => pick(cellAt(...placeIn(map, event))));
  onHover(map, describe);
  onKeys(map, { ArrowUp: move(-1, 0), ArrowDown: move(1, 0), ArrowLeft: move(0, -1), ArrowRight: move(0, 1) });
  const size = grid.flat ? counted(grid.cells.length, "component") : `${grid.height} × ${grid.width}`;
  const heading = element(
    "h3",
    {},
    element("span", { className: "title" }, grid.name),
    hint(`${size}; click one for its history`),
  );
  const controls = element(
    "div",
    { className: "controls" },
    choice("Variable", names, choose),
    playButton(),
    slider,
    clock,
  );
  parent.append(element("section", { className: "card" }, heading, controls, map, legend));
  choose(0);
  view.onChange(() => {
    slider.value = ((now() - view.from) / view.span) * sliderSteps;
    clock.value = view.text(now());
    if (drawnAt !== now()) redraw();
    refreshTooltip();
  });

  return (component) => {
    chosen = grid.cells.find((cell) => cell.component === component);
    mark.hidden = !chosen;
    if (!chosen) return;
    const [width, height] = [100 / grid.width, 100 / grid.height];
    const [left, top] = [(chosen.place % grid.width) * width, Math.floor(chosen.place / grid.width) * height];
    Object.assign(mark.style, { left: `${left}%`, top: `${top}%`, width: `${width}%`, height: `${height}%` });
  };
}
