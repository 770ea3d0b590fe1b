// The stretch of time that all charts of a page show, and the cursor that they share.

// The page's address holds what it shows, so that a view can be bookmarked or sent on.
const address = new URLSearchParams(location.hash.slice(1));
let addressTimer;

// A browser refuses a page that rewrites its address too often, so this waits for a pause.
function remember(name, value) {
  if (value === null || value === "") address.delete(name);
  else address.set(name, value);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${address}`), 100);
}

addEventListener("hashchange", () => location.reload());

const pixelsOfADrag = 5;

class TimeView {
  constructor(end) {
    this.end = end;
    this.length = end || 1;
    this.format = timeFormat(this.length);
    this.charts = [];
    this.listeners = [];
    this.keys = {}; // for every chart, besides those that move the view
    this.hovered = null;
    this.pinned = this.fromAddress("at");
    [this.from, this.to] = [0, this.length];
    this.show(this.fromAddress("from") ?? 0, this.fromAddress("to") ?? this.length);
  }

  fromAddress(name) {
    const seconds = Number(address.get(name) ?? NaN);
    return Number.isFinite(seconds) ? clamp(seconds, 0, this.length) : null;
  }

  get span() {
    return this.to - this.from;
  }

  // The time that readouts are of: under the pointer, or else pinned, or else null.
  get cursor() {
    return this.hovered ?? this.pinned;
  }

  // To about a pixel, but no coarser than a second.
  text(seconds) {
    return this.format.text(seconds, Math.min(this.span / 2000, 1));
  }

  // Calls `listener` now, and whenever the stretch or the cursor moves.
  onChange(listener) {
    this.listeners.push(listener);
    listener();
  }

  tell() {
    for (const { chart, line, onCursor } of this.charts) {
      line.hidden = this.cursor === null || this.cursor < this.from || this.cursor > this.to;
      line.style.left = `${chart.toDomXCoord(this.cursor)}px`;
      onCursor?.();
    }
    for (const listener of this.listeners) listener();
  }

  dateWindow() {
    return [this.from - this.span / 400, this.to + this.span / 400];
  }

  show(from, to) {
    if (!(from < to)) return this.tell();
    const span = clamp(to - from, this.length * 1e-12, this.length);
    this.from = clamp(from, 0, this.length - span);
    this.to = this.from === from ? Math.max(Math.min(to, this.length), from + span) : this.from + span;
    remember("from", span < this.length ? this.from : null);
    remember("to", span < this.length ? this.to : null);
    for (const { chart } of this.charts) chart.updateOptions({ dateWindow: this.dateWindow() });
    this.tell();
  }

  showAll() {
    this.show(0, this.length);
  }

  pan(seconds) {
    this.show(this.from + seconds, this.to + seconds);
  }

  // `about` keeps its place on the screen.
  zoom(factor, about = this.placeInView()) {
    this.show(about - (about - this.from) / factor, about + (this.to - about) / factor);
  }

  placeInView() {
    const isInView = this.cursor !== null && this.cursor >= this.from && this.cursor <= this.to;
    return isInView ? this.cursor : this.from + this.span / 2;
  }

  hover(seconds) {
    this.hovered = seconds === null ? null : clamp(seconds, 0, this.end);
    this.tell();
  }

  // Leaves the cursor at a time, and brings that into view; or with null, takes it away.
  pin(seconds) {
    this.hovered = null;
    this.pinned = seconds === null ? null : clamp(seconds, 0, this.end);
    remember("at", this.pinned);
    if (seconds === null || (this.pinned >= this.from && this.pinned <= this.to)) this.tell();
    else this.pan(this.pinned - this.from - this.span / 2);
  }

  // Takes away the charts whose elements have left the page.
  dropDetached() {
    for (const { chart, target } of this.charts) if (!target.isConnected) chart.destroy();
    this.charts = this.charts.filter(({ target }) => target.isConnected);
  }

  // `describe(x, y)` gives the tooltip, `onCursor()` follows the cursor, and `onPick(x, y)` takes a click or a tap.
  addChart(target, rows, { valueAxis, options, describe, onCursor, onPick }) {
    const chart = new Dygraph(target, rows, {
      ...chartStyle,
      labels: ["time", "value"],
      dateWindow: this.dateWindow(),
      rightGap: isNarrow() ? 24 : 36,
      axes: {
        x: { ticker: (from, to, pixels) => this.format.ticks(from, to, pixels), ...centredLabels },
        y: { axisLabelWidth: isNarrow() ? 44 : 72, ...valueAxis },
      },
      ...options,
    });
    const line = target.appendChild(element("div", { className: "cursor", hidden: true }));
    this.charts.push({ chart, target, line, onCursor });
    this.followPointers(target, chart, onPick ?? ((x) => this.pin(chart.toDataXCoord(x))));
    this.followKeys(target, chart, describe);
    if (describe) onHover(target, describe);
    return chart;
  }

  followKeys(target, chart, describe) {
    const step = (share) => () => {
      this.pin(this.placeInView() + share * this.span);
      if (describe) describeAt(target, describe, chart.toDomXCoord(this.pinned), target.clientHeight / 2);
    };
    onKeys(target, {
      "+": () => this.zoom(2),
      "=": () => this.zoom(2),
      "-": () => this.zoom(1 / 2),
      0: () => this.showAll(),
      ArrowLeft: step(-1 / 100),
      ArrowRight: step(1 / 100),
      "Shift+ArrowLeft": () => this.pan(-this.span / 4),
      "Shift+ArrowRight": () => this.pan(this.span / 4),
      Escape: () => (hideTooltip(), this.pin(null)),
      ...this.keys,
    });
  }

  // A mouse drags out a stretch to zoom to. With Shift, or as a finger, a pointer keeps hold of the time that it went
  // down on, so one pans and two zoom.
  followPointers(target, chart, onPick) {
    const selection = target.appendChild(element("div", { className: "selection", hidden: true }));
    const held = new Map();
    let hasMoved = false;
    const timeAt = (event) => chart.toDataXCoord(placeIn(target, event)[0]);

    target.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      target.setPointerCapture(event.pointerId);
      const [x] = placeIn(target, event);
      const selects = event.pointerType === "mouse" && !event.shiftKey;
      held.set(event.pointerId, { start: x, x, time: timeAt(event), selects });
      hasMoved = held.size > 1;
    });
    target.addEventListener("pointermove", (event) => {
      const pointer = held.get(event.pointerId);
      if (!pointer) return this.hover(timeAt(event));
      [pointer.x] = placeIn(target, event);
      hasMoved ||= Math.abs(pointer.x - pointer.start) >= pixelsOfADrag;
      if (!hasMoved) return;
      const [first, second] = held.values();
      if (pointer.selects) {
        selection.hidden = false;
        selection.style.left = `${Math.min(pointer.x, pointer.start)}px`;
        selection.style.width = `${Math.abs(pointer.x - pointer.start)}px`;
        return;
      }
      const [under, other] = [first, second ?? first].map(({ x }) => chart.toDataXCoord(x));
      const scale = second ? (second.time - first.time) / (other - under) : 1;
      if (Number.isFinite(scale))
        this.show(first.time + (this.from - under) * scale, first.time + (this.to - under) * scale);
    });
    for (const type of ["pointerup", "pointercancel"]) {
      target.addEventListener(type, (event) => {
        const pointer = held.get(event.pointerId);
        held.delete(event.pointerId);
        selection.hidden = true;
        if (!pointer || type === "pointercancel") return;
        const [from, to] = extent([pointer.time, timeAt(event)]);
        if (!hasMoved) onPick(...placeIn(target, event));
        else if (pointer.selects) this.show(Math.max(from, 0), Math.min(to, this.length));
      });
    }
    target.addEventListener("pointerleave", () => this.hover(null));
    target.addEventListener("dblclick", () => (this.showAll(), this.pin(null)));
    const onWheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(2 ** -clamp(event.deltaY / 100, -1, 1), timeAt(event));
    };
    target.addEventListener("wheel", onWheel, { passive: false });
  }

  // Fields in which to type the stretch, and buttons to zoom.
  controls() {
    const fields = ["From", "To"].map((name) => element("input", { className: "time", ariaLabel: name }));
    for (const field of fields) {
      field.addEventListener("change", () => {
        const typed = this.format.read(field.value);
        field.ariaInvalid = typed === null;
        if (typed === null) return;
        if (field === fields[0]) this.show(typed, typed < this.to ? this.to : this.length);
        else this.show(typed > this.from ? this.from : 0, typed);
      });
    }
    let shown;
    this.onChange(() => {
      const texts = [this.from, this.to].map((seconds) => this.text(seconds));
      if (String(texts) === shown) return;
      shown = String(texts);
      fields.forEach((field, index) => Object.assign(field, { value: texts[index], ariaInvalid: false }));
    });
    return [
      element("span", { className: "range" }, fields[0], "to", fields[1]),
      element(
        "span",
        { className: "buttons" },
        button("+", () => this.zoom(2), { ariaLabel: "Zoom in" }),
        button("−", () => this.zoom(1 / 2), { ariaLabel: "Zoom out" }),
        button("All", () => this.showAll()),
      ),
    ];
  }

  static help(more = "") {
    const text =
      "Drag to zoom, Shift-drag to pan, click to pin the cursor, double-click to see all. One finger pans, and two " +
      `zoom. On a chart, ← and → move the cursor, with Shift they pan, + and − zoom, and 0 shows all. ${more}`;
    return element("details", { className: "hint" }, element("summary", {}, "Mouse, keys and touch"), text);
  }

  // Marks the lowest and highest of `points(from, to)`, which are [time, value], on a chart and in buttons that lead
  // there. Gives the buttons, and the callback with which the chart draws the marks.
  extremes(points, valueText) {
    const node = element("span", { className: "extremes" });
    const draw = (pen, _, chart) => {
      let [low, high] = [null, null];
      for (const point of points(this.from, this.to)) {
        if (!Number.isFinite(point[1])) continue;
        if (low === null || point[1] < low[1]) low = point;
        if (high === null || point[1] > high[1]) high = point;
      }
      node.replaceChildren();
      if (low === null || low[1] === high[1]) return;
      for (const [name, [time, value]] of Object.entries({ min: low, max: high })) {
        node.append(button(`${name} ${valueText(value)} at ${this.text(time)}`, () => this.pin(time)));
        pen.strokeStyle = ink;
        pen.lineWidth = 1.5;
        pen.beginPath();
        pen.arc(...chart.toDomCoords(time, value), 4.5, 0, 2 * Math.PI);
        pen.stroke();
      }
    };
    return { node, draw };
  }
}
