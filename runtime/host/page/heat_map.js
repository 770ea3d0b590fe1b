// An array of components as a picture: one state variable of each, at the time on a slider.

const leastStrip = 25; // a one-dimensional array that is shorter reads better as charts
const largestGrid = 1 << 22;
const sliderSteps = 1000;
const ramp = [
  [244, 246, 249],
  [253, 200, 110],
  [226, 96, 42],
  [128, 24, 64],
  [30, 16, 60],
];
const memberColours = ["#dfe6ee", "#e0701a", "#3b4656", "#2e9460", "#2563b0", ...palette.slice(3)];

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

// The colour of each value of these variables, as red, green and blue, and the legend that explains it.
function colourScale(variables) {
  const { members } = variables[0];
  if (members) {
    const colours = members.map((_, rank) => memberColours[rank % memberColours.length]);
    const parts = colours.map((colour) => colour.match(/\w\w/g).map((hex) => parseInt(hex, 16)));
    return { colourOf: (value) => parts[value], legend: members.map((name, rank) => swatch(colours[rank], name)) };
  }
  const [low, high] = extent(variables.flatMap((variable) => extent(variable.values)));
  const stops = ramp.map((parts) => `rgb(${parts})`).join();
  const bar = element("span", { className: "swatch ramp", style: `background: linear-gradient(to right, ${stops})` });
  return {
    colourOf: (value) => (Number.isFinite(value) ? rampColour((value - low) / (high - low || 1)) : [150, 160, 175]),
    legend: [element("span", {}, valueText(variables[0], low), bar, valueText(variables[0], high))],
  };
}

// Moves the slider from where it is, or from the start, to the end.
function playButton(slider, redraw) {
  const button = element("button", {}, "Play");
  let timer = null;
  const pause = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  };
  button.addEventListener("click", () => {
    if (timer !== null) return pause();
    if (slider.valueAsNumber === sliderSteps) slider.value = 0;
    button.textContent = "Pause";
    timer = setInterval(() => {
      slider.stepUp(5);
      redraw();
      if (slider.valueAsNumber === sliderSteps) pause();
    }, 40);
  });
  return button;
}

function addHeatMap(parent, grid, onPick) {
  const canvas = element("canvas", { className: "heat-map", width: grid.width, height: grid.height });
  canvas.style.width = grid.flat ? "100%" : `min(100%, ${(420 * grid.width) / grid.height}px)`;
  if (grid.flat) canvas.style.height = "48px";
  const slider = element("input", { type: "range", max: sliderSteps, value: sliderSteps / 2, ariaLabel: "Time" });
  const clock = element("output");
  const legend = element("div", { className: "legend" });
  const now = () => (data.end * slider.valueAsNumber) / sliderSteps;
  let variables;
  let colourOf;

  const redraw = () => {
    const image = new ImageData(grid.width, grid.height);
    const time = now();
    grid.cells.forEach((cell, index) => {
      image.data.set(colourOf(valueAt(variables[index], time)), 4 * cell.place);
      image.data[4 * cell.place + 3] = 255;
    });
    canvas.getContext("2d").putImageData(image, 0, 0);
    clock.value = timeText(time);
  };
  const choose = (number) => {
    variables = grid.cells.map((cell) => cell.component.variables[number]);
    const scale = colourScale(variables);
    colourOf = scale.colourOf;
    legend.replaceChildren(...scale.legend);
    redraw();
  };
  const cellAt = (x, y) => {
    const row = Math.floor((y / canvas.clientHeight) * grid.height);
    const column = Math.floor((x / canvas.clientWidth) * grid.width);
    return grid.cells.find((cell) => cell.place === row * grid.width + column)?.component;
  };

  slider.addEventListener("input", redraw);
  canvas.addEventListener("click", (event) => onPick(cellAt(event.offsetX, event.offsetY)?.path ?? ""));
  onHover(canvas, (x, y) => {
    const component = cellAt(x, y);
    const line = (variable) => `${variable.name} = ${valueText(variable, valueAt(variable, now()))}`;
    return component && [component.path, ...component.variables.map(line)].join("\n");
  });
  const names = grid.cells[0].component.variables.map((variable) => variable.name);
  const size = grid.flat ? counted(grid.width, "component") : `${grid.height} × ${grid.width}`;
  const hint = element("span", { className: "hint" }, `${size}; click one for its history`);
  const heading = element("h3", {}, grid.name, hint);
  const controls = element("div", { className: "controls" });
  controls.append(choice(names, choose), playButton(slider, redraw), slider, clock);
  parent.append(element("section", { className: "card" }, heading, controls, canvas, legend));
  choose(0);
}
