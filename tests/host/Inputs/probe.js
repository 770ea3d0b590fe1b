// Uses a page as a reader would, and throws if it does not show what the model did.

const all = (selector) => [...document.querySelectorAll(selector)];
const cardOf = (title) => all(".card").find((card) => card.querySelector("h3")?.firstChild.textContent === title);
const hostile = "<\/script><img src=x>";

function expect(holds, what) {
  if (!holds) throw new Error(`expected ${what}`);
}

function expectText(node, part) {
  expect(node.textContent.includes(part), `${part} in ${node.textContent}`);
}

function countPixels(canvas, wanted) {
  // Chromium warns if one canvas is read twice.
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const bytes = copy.getImageData(0, 0, canvas.width, canvas.height).data;
  let count = 0;
  for (let at = 0; at < bytes.length; at += 4) count += bytes[at + 3] > 0 && wanted(...bytes.subarray(at, at + 3));
  return count;
}

// Axes and grid lines are grey, so colour is data.
function expectDrawn(card) {
  const isColoured = (...parts) => Math.max(...parts) - Math.min(...parts) > 60;
  expect(countPixels(card.querySelector("canvas"), isColoured) > 20, `data drawn in ${card.textContent}`);
}

function pointAt(node, type, x, y) {
  const { left, top } = node.getBoundingClientRect();
  node.dispatchEvent(new MouseEvent(type, { bubbles: true, clientX: left + x, clientY: top + y }));
}

function change(node, property, value, event) {
  node[property] = value;
  node.dispatchEvent(new Event(event));
}

const checks = {
  plant() {
    all(".card").forEach(expectDrawn);
    const lanes = charts[0].chart;
    const lanesNode = document.querySelector(".lanes");
    pointAt(lanesNode, "mousemove", lanes.toDomXCoord(2) + 2, lanes.toDomYCoord(0.5));
    expectText(document.getElementById("tooltip"), 'in put {"id":7,"weight":0.25}');
    expectText(document.getElementById("tooltip"), hostile);
    expectText(cardOf("line.press[1].phase").querySelector(".readout"), "busy at 2");
    pointAt(lanesNode, "mousemove", lanes.toDomXCoord(4), 5);
    expectText(cardOf("line.press[1].phase").querySelector(".readout"), "idle at");

    const surface = lanesNode.querySelectorAll("canvas")[1];
    for (const [type, time] of [
      ["mousedown", 1],
      ["mousemove", 3],
      ["mouseup", 3],
    ]) {
      pointAt(surface, type, lanes.toDomXCoord(time), 20);
    }
    const zoomed = ([from, to]) => Math.abs(from - 1) < 0.05 && Math.abs(to - 3) < 0.05;
    expect(
      charts.every(({ chart }) => zoomed(chart.xAxisRange())),
      "every chart to zoom",
    );
    pointAt(surface, "dblclick", 200, 20);
    expect(
      charts.every(({ chart }) => chart.xAxisRange()[1] >= 5),
      "every chart to zoom out",
    );

    change(document.querySelector("input[type=search]"), "value", "feeder", "input");
    expect(cardOf("feeder.sent") && !cardOf("line.press[1].phase"), "the filter to leave the feeder");
  },

  fire() {
    const map = document.querySelector(".heat-map");
    const [burning, burnt] = [(red, _, blue) => red - blue > 100, (red) => red < 100];
    expect(countPixels(map, burning) > 5, "a front at half time");
    change(document.querySelector("input[type=range]"), "value", 0, "input");
    expect(countPixels(map, burning) === 1 && countPixels(map, burnt) === 0, "one tree alight at the start");
    change(document.querySelector("input[type=range]"), "value", 1000, "input");
    expect(countPixels(map, burning) === 0 && countPixels(map, burnt) > 800, "a burnt wood at the end");
    pointAt(map, "click", map.clientWidth / 2 + 4, map.clientHeight / 2 + 4);
    expectDrawn(cardOf("tree[25,25].phase"));
  },

  long() {
    expectText(document.querySelector(".notice"), "thinned");
    expectText(cardOf("Busy.count"), "500000 at 500 µs");
    all(".card").forEach(expectDrawn);
  },

  sweep() {
    expect(all(".cards .card").length === 4, "a chart for each numeric report");
    all(".cards .card").forEach(expectDrawn);
    expectText(document.querySelector(".legend"), hostile);
    pointAt(cardOf("lasted (s)").querySelector(".chart"), "mousemove", 70, 50);
    expectText(document.getElementById("tooltip"), "faces = 4\nnote = plain: 10s ± 0s");
    change(document.querySelector("select"), "selectedIndex", 1, "change");
    all(".cards .card").forEach(expectDrawn);
    expectText(cardOf("mean"), hostile);
  },

  dated() {
    expectText(document.getElementById("summary"), "over 4 min from 2024-02-29 23:58+01:00");
    expectText(document.querySelector(".readout"), "at 2024-03-01 00:02");
  },

  single() {
    expectDrawn(cardOf("mean"));
  },
};

function probe(page) {
  checks[page]();
  expect(all("img").length === 0, "a string to stay text");
  console.log("passed");
}
