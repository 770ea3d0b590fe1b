// The network as a drawing, one coupled model at a time. An array is one box.

const mostBoxes = 150;
const box = { height: 40, gap: 16, leastWidth: 84, pixelsPerLetter: 7.5 };

function drawn(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// The boxes and arrows inside each coupled model, by its path with `[*]` for any index. The root's is "".
function findLevels() {
  const levels = new Map();
  const boxIn = (owner, name, properties = {}) => {
    if (!levels.has(owner)) levels.set(owner, { boxes: new Map(), arrows: new Map() });
    const { boxes } = levels.get(owner);
    if (!boxes.has(name)) boxes.set(name, { name, path: owner ? `${owner}.${name}` : name, count: 0, ...properties });
    return boxes.get(name);
  };
  for (const component of data.components.filter(({ root }) => !root)) {
    const steps = component.path.replace(/\[[^\]]*\]/g, "[*]").split(".");
    const name = steps.pop();
    const found = boxIn(steps.join("."), name, { model: component.model });
    found.count += 1;
  }
  for (const [owner, from, output, to, input] of data.couplings) {
    const ends = [from || `in ${output}`, to || `out ${input}`].map((name) =>
      boxIn(owner, name, { isPort: name.includes(" ") }),
    );
    const { arrows } = levels.get(owner);
    const key = ends.map(({ name }) => name).join();
    if (!arrows.has(key)) arrows.set(key, { from: ends[0], to: ends[1], ports: [] });
    arrows.get(key).ports.push(`${from && `${from}.`}${output} → ${to && `${to}.`}${input}`);
  }
  return levels;
}

// Puts each box in the layer after all that lead to it, leaving out the arrows that close a cycle, and within its
// layer near those.
function layersOf(boxes, arrows) {
  const finished = [];
  const seen = new Set();
  const visit = (each) => {
    if (seen.has(each)) return;
    seen.add(each);
    for (const { from, to } of arrows) if (from === each) visit(to);
    finished.unshift(each);
  };
  [...boxes.filter((each) => !arrows.some(({ to }) => to === each)), ...boxes].forEach(visit);
  const sourcesOf = (each) =>
    arrows
      .filter(({ from, to }) => to === each && finished.indexOf(from) < finished.indexOf(to))
      .map(({ from }) => from);
  for (const each of finished) each.layer = Math.max(0, ...sourcesOf(each).map(({ layer }) => layer + 1));
  // What only feeds others stands just before them.
  for (const each of finished.filter(({ layer }) => layer === 0)) {
    const layers = arrows.filter(({ from, to }) => from === each && to !== each).map(({ to }) => to.layer - 1);
    if (layers.length > 0) each.layer = Math.max(Math.min(...layers), 0);
  }
  const layers = [];
  for (const each of boxes) (layers[each.layer] ??= []).push(each);
  for (const layer of layers.filter(Boolean)) {
    const pull = (each) => sourcesOf(each).reduce((sum, { slot }, _, all) => sum + slot / all.length, 0);
    layer.sort((a, b) => pull(a) - pull(b));
    layer.forEach((each, index) => (each.slot = index - (layer.length - 1) / 2));
  }
  return layers;
}

// Layers run to the right, or down if the page is too narrow for that.
function drawLevel({ boxes: named, arrows: joined }, room, onPick) {
  const [boxes, arrows] = [[...named.values()], [...joined.values()]];
  const layers = layersOf(boxes, arrows);
  const subtitle = (each) => (each.count > 1 ? `${each.count} × ` : "") + (each.model ?? "");
  const letters = Math.max(...boxes.flatMap((each) => [each.name.length, Math.min(subtitle(each).length * 0.85, 20)]));
  const width = Math.max(box.leastWidth, letters * box.pixelsPerLetter + 16);
  const goesDown = layers.length * (width + 3 * box.gap) > 1.3 * room;
  const [long, broad] = goesDown ? [box.height, width] : [width, box.height];
  const place = (along, across) => (goesDown ? [across, along] : [along, across]);
  const middleOf = ({ layer, slot }) => [layer * (long + (goesDown ? 2 : 3) * box.gap), slot * (broad + box.gap)];

  const pathOf = ({ from, to }) => {
    const [[a, b], [c, d]] = [from, to].map(middleOf);
    if (to.layer === from.layer + 1) {
      return [place(a + long / 2, b), place((a + c) / 2, b), place((a + c) / 2, d), place(c - long / 2, d)];
    }
    // Any other goes round the boxes: forward on one side, and back on the other.
    const side = to.layer > from.layer ? -1 : 1;
    const passed = boxes.filter(({ layer }) => (layer - from.layer) * (layer - to.layer) < 0);
    const outermost = Math.max(...[from, to, ...passed].map((each) => side * middleOf(each)[1]));
    const [edge, bow] = [(side * broad) / 2, side * (outermost + broad / 2 + 2 * box.gap)];
    const [start, end] = [a + long / 5, c - long / 5];
    return [place(start, b + edge), place(start, bow), place(end, bow), place(end, d + edge)];
  };
  const arrowNodes = arrows.map((arrow) => {
    const [start, ...curve] = pathOf(arrow);
    return drawn(
      "path",
      { d: `M${start} C${curve.join(" ")}`, class: "arrow" },
      drawn("title", {}, arrow.ports.join("\n")),
    );
  });
  const boxNodes = boxes.map((each) => {
    const node = drawn(
      "g",
      { transform: `translate(${place(...middleOf(each))})`, class: each.isPort ? "port" : "box" },
      drawn("rect", { x: -width / 2, y: -box.height / 2, width, height: box.height, rx: each.isPort ? 20 : 6 }),
      drawn("text", { y: subtitle(each) ? -2 : 4 }, each.name),
      drawn("text", { y: 13, class: "model" }, subtitle(each).slice(0, 24)),
    );
    if (each.isPort) return node;
    Object.assign(node, { tabIndex: 0, role: "button", ariaLabel: each.path, onclick: () => onPick(each.path) });
    onKeys(node, { Enter: node.onclick, " ": node.onclick });
    return node;
  });
  const head = drawn(
    "marker",
    { id: "head", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
    drawn("path", { d: "M0,0 L8,4 L0,8z" }),
  );
  return drawn("svg", { class: "network" }, head, ...arrowNodes, ...boxNodes);
}

// `onPick` takes the path of a box, with `[*]` for any index.
function addNetwork(parent, onPick) {
  const levels = findLevels();
  if (!levels.has("")) return;
  const trail = element("span", { className: "buttons" });
  const heading = element(
    "h3",
    {},
    element("span", { className: "title" }, "Network"),
    trail,
    hint("Click a component for its history"),
  );
  const drawing = element("div", { className: "drawing" });
  parent.append(element("section", { className: "card" }, heading, drawing));

  const open = (path) => {
    const steps = path ? path.split(".") : [];
    const above = steps.map((_, length) =>
      button(steps[length - 1] ?? data.model, () => open(steps.slice(0, length).join("."))),
    );
    trail.replaceChildren(...above, steps.at(-1) ?? "");
    const level = levels.get(path);
    if (level.boxes.size > mostBoxes)
      return drawing.replaceChildren(notice(`${level.boxes.size} components are too many to draw`));
    const svg = drawLevel(level, drawing.clientWidth, (picked) => {
      onPick(picked);
      if (levels.has(picked)) open(picked);
    });
    drawing.replaceChildren(svg);
    const { x, y, width, height } = svg.getBBox();
    svg.setAttribute("viewBox", [x - 4, y - 4, width + 8, height + 8]);
    svg.style.width = `clamp(${0.7 * width}px, 100%, ${width + 8}px)`;
  };
  open("");
}
