// Times as people say them: `3d 10:05:12` or `1.62 s`, or a date if the model has an epoch. All are in seconds.

const secondsIn = { w: 604800, d: 86400, h: 3600, min: 60, s: 1, ms: 1e-3, µs: 1e-6, us: 1e-6, ns: 1e-9, ps: 1e-12 };
const clockSteps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400, 172800];

function decimalsFor(resolution) {
  return clamp(Math.ceil(-Math.log10(resolution) - 1e-9), 0, 12);
}

function twoDigits(number) {
  return String(number).padStart(2, "0");
}

// The whole days in `seconds`, and the rest as on a clock, as finely as `resolution` asks.
function splitDays(seconds, resolution) {
  const decimals = Math.min(decimalsFor(resolution), 9);
  const [digits, fraction] = (seconds - Math.floor(seconds)).toFixed(decimals).split(".");
  let whole = Math.floor(seconds) + Number(digits);
  if (resolution >= 60) whole = Math.round(whole / 60) * 60;
  const days = Math.floor(whole / 86400);
  const rest = whole - days * 86400;
  const parts = [Math.floor(rest / 3600), Math.floor(rest / 60) % 60, ...(resolution < 60 ? [rest % 60] : [])];
  const decimal = `.${fraction ?? ""}`.replace(/\.?0*$/, "");
  return { days, rest, clock: parts.map(twoDigits).join(":") + decimal };
}

// How the times of a run of this length are written and read.
function timeFormat(length) {
  const hasClock = length >= 180;
  const origin = data.epoch && length >= 1 ? data.epoch.seconds : null;
  const unit = ["s", "ms", "µs", "ns", "ps"].find((name) => length >= secondsIn[name]) ?? "s";

  const duration = (seconds, resolution) => {
    if (!hasClock) {
      return `${Number((seconds / secondsIn[unit]).toFixed(decimalsFor(resolution / secondsIn[unit])))} ${unit}`;
    }
    const { days, rest, clock } = splitDays(seconds, resolution);
    if (length < 86400 && days === 0) return clock;
    return rest === 0 && resolution >= 86400 ? `${days}d` : `${days}d ${clock}`;
  };

  // `isTick` leaves out what the neighbours on an axis make plain.
  const text = (seconds, resolution, isTick = false) => {
    if (origin === null) return duration(seconds, resolution);
    const { days, rest, clock } = splitDays((origin % 86400) + seconds, resolution);
    const date = new Date((Math.trunc(origin / 86400) + days) * 86400e3);
    if (Number.isNaN(date.getTime())) return duration(seconds, resolution);
    const day = date.toISOString().split("T")[0];
    if (!isTick) return `${day} ${clock}`;
    return rest === 0 && resolution >= 1 ? day : clock;
  };

  // There are at least two, however narrow the axis. Between whole seconds, a clock shows only its last part.
  const ticks = (from, to, pixels) => {
    const isClock = hasClock || origin !== null;
    const least =
      ((to - from) * (origin !== null || (hasClock && (length < 3600 || to - from < 600)) ? 84 : 66)) /
      Math.max(pixels - 40, 1);
    const decades = (base) => {
      const power = base * 10 ** Math.floor(Math.log10(least / base));
      return [0.1, 0.2, 0.5, 1, 2, 5, 10].map((factor) => factor * power);
    };
    const steps = !isClock || least < 1 ? decades(1) : least > 86400 ? decades(86400) : [0.5, ...clockSteps];
    const fitting = steps.filter((each) => 2 * each <= to - from);
    const step = fitting.find((each) => each >= least) ?? fitting.at(-1) ?? steps[0];
    const shift = origin === null ? 0 : origin % Math.max(step, 86400);
    const first = Math.ceil((Math.max(from, 0) + shift) / step - 1e-9);
    const count = clamp(Math.floor((to + shift) / step + 1e-9) - first + 1, 0, 100);
    const label = (seconds) =>
      text(seconds, length < 3600 ? Math.min(step, 1) : step, true).replace(/^.*(:\d\d\.\d+)$/, "$1");
    return Array.from({ length: count }, (_, index) => (first + index) * step - shift).map((v) => ({
      v,
      label: label(v),
    }));
  };

  // `90`, `1.5h`, `2d 3h`, `3d 10:05:12` or `2024-03-01 08:00`; null for anything else.
  const read = (typed) => {
    const term = /\s*(?:(\d{4}-\d\d-\d\d)T?|(\d+):(\d\d)(?::(\d\d(?:\.\d*)?))?|(\d*\.?\d+(?:e-?\d+)?)\s*([a-zµ]*))\s*/y;
    let seconds = typed.trim() === "" ? NaN : 0;
    while (term.lastIndex < typed.length) {
      const [found, day, hours, minutes, rest, number, name] = term.exec(typed) ?? [];
      if (!found) return null;
      if (day) seconds += Date.parse(day) / 1000 - (origin ?? NaN);
      else if (hours) seconds += 3600 * hours + 60 * minutes + Number(rest ?? 0);
      else seconds += number * secondsIn[name || "s"];
    }
    return Number.isFinite(seconds) ? seconds : null;
  };

  return { duration, text, ticks, read };
}
