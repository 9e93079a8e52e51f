/** What each effect of a timeline looks like. figures/timeline.py says what they are for. */

import { number as written } from "../page.js";

/**
 * @typedef {import("./film.js").Film} Film
 * @typedef {import("./survey.js").Seen} Seen
 * @typedef {(film: Film, track: Track, now: Seen) => void} Effect
 */

export const EASE = "cubic-bezier(0.45, 0, 0.2, 1)";
/** Pixels by which fusing parts overlap, so that no hairline shows between them. */
const SEAM = 0.9;
/** A thing that is off by fewer pixels than this just stands in its new place. */
const NUDGE = 3;

/** @type {(from: DOMRect, to: DOMRect) => string} */
const shift = (from, to) => `translate(${from.x - to.x}px, ${from.y - to.y}px)`;

/** @param {DOMRect} box */
const centre = ({ x, y, width, height }) => new DOMRect(x + width / 2, y + height / 2);

/** @param {DOMRect} box */
const placed = ({ x, y, width, height }) => ({
  left: `${x}px`,
  top: `${y}px`,
  width: `${width}px`,
  height: `${height}px`,
});

/**
 * The box around these things if they stand side by side, and otherwise the box of one of them.
 * @type {(things: Seen[], index: number) => DOMRect}
 */
function around(things, index) {
  const boxes = things.map(({ box }) => box);
  const left = Math.min(...boxes.map((box) => box.left));
  const width = Math.max(...boxes.map((box) => box.right)) - left;
  const { y, height } = boxes[0];
  const gaps = width - boxes.reduce((sum, box) => sum + box.width, 0);
  const together = gaps < height / 2 && boxes.every((box) => Math.abs(box.y - y) < height / 2);
  return together ? new DOMRect(left, y, width, height) : (boxes[index] ?? boxes[0]);
}

/** @type {Effect} */
function show(film, track, { element }) {
  film.play(element, [{ opacity: 0 }, {}], track);
}

/** @type {Effect} */
function draw(film, track, { element, isRtl }) {
  const covered = isRtl ? "inset(-9px -9px -9px 101%)" : "inset(-9px 101% -9px -9px)";
  const start = { clipPath: covered, visibility: "hidden" };
  film.play(element, [start, { clipPath: "inset(-9px)", visibility: "visible" }], track, "linear");
}

/** @type {Effect} */
function move(film, track, now) {
  const old = film.before.get(track.key);
  if (!old) return show(film, track, now);
  if (
    (old.inView || now.inView) &&
    Math.hypot(old.box.x - now.box.x, old.box.y - now.box.y) > NUDGE
  ) {
    const [wider, taller] = [old.box.width / now.box.width, old.box.height / now.box.height];
    const size = Math.abs(wider - taller) < 0.2 ? taller : 1;
    const transform = `${shift(centre(old.box), centre(now.box))} scale(${size})`;
    const start = { transform: size === 1 ? shift(old.box, now.box) : transform };
    film.play(now.element, [start, { transform: "none" }], track);
  }
  const bar = now.element.querySelector("[data-grow]");
  const share = (old.bar?.width ?? 0) / (now.bar?.width || 1);
  if (bar && share !== 1)
    film.play(bar, [{ transform: `scaleX(${share})` }, { transform: "none" }], track);
}

/**
 * The parts slide to its place, and then the whole takes over.
 * @type {Effect}
 */
function fuse(film, track, whole) {
  const parts = (track.sources ?? []).flatMap((key) => film.before.get(key) ?? []);
  if (!whole.inView || !parts.length) return show(film, track, whole);
  const { at, length } = track;
  if (parts.length > 1) join(film, track, whole.isRtl ? parts.toReversed() : parts, whole.box);
  else {
    const size = Math.min(whole.box.width / parts[0].box.width, 1);
    slide(film, track, parts[0], whole.box, `scale(${size})`);
  }
  const popped = { opacity: 1, transform: "scale(1.15)", offset: 0.5 };
  film.play(whole.element, [{ opacity: 0 }, popped, {}], {
    at: at + length * 0.65,
    length: length * 0.35,
  });
}

/**
 * Parts share out a box until they touch and the walls between them are gone.
 * @type {(film: Film, track: Track, parts: Seen[], box: DOMRect) => void}
 */
function join(film, track, parts, box) {
  const { at, length } = track;
  const scale = box.width / parts.reduce((sum, part) => sum + part.box.width, 0);
  const squeeze = Math.min(scale, 1); // parts that have room keep their letters' shape
  let left = box.x;
  parts.forEach((part, index) => {
    const [width, isLast] = [part.box.width * scale, index === parts.length - 1];
    const target = new DOMRect(left, box.y, width + (isLast ? 0 : SEAM), box.height);
    left += width;
    slide(film, track, part, target, `scaleX(${squeeze})`);
    // Reshaping would lay out every frame. So a copy in the final shape waits there and takes over.
    const opened = film.haunt({ ...part, box: target }, "part");
    opened.classList.toggle("open-left", index > 0);
    opened.classList.toggle("open-right", !isLast);
    const fades = { opacity: [0, 1, 1, 0], offset: [0, 0.3, 0.6, 1] };
    film.play(opened, fades, { at: at + length * 0.55, length: length * 0.32 }, "linear");
  });
}

/** @type {(film: Film, track: Track, part: Seen, target: DOMRect, scaling: string) => void} */
function slide(film, { at, length }, part, target, scaling) {
  const transform = `${shift(centre(target), centre(part.box))} ${scaling}`;
  const frames = [
    { transform: "none", easing: EASE },
    { transform, opacity: 1, offset: 0.94 },
    { transform, opacity: 0 },
  ];
  film.play(film.haunt(part, "part"), frames, { at, length: length * 0.74 }, "linear");
}

/** @type {Effect} */
function fly(film, track, now) {
  const source = film.after.get(track.sources?.[0] ?? "");
  if (!source?.inView || !now.inView) return show(film, track, now);
  // A copy travels, since the element's own panel would clip it on the way.
  const ghost = film.haunt(now, "flying");
  const size = Math.min(source.box.height / now.box.height, source.box.width / now.box.width, 2.5);
  const transform = `${shift(centre(source.box), centre(now.box))} scale(${size})`;
  const lifted = { transform, opacity: 1, offset: 0.06 };
  film.play(ghost, [{ transform, opacity: 0 }, lifted, { transform: "none", opacity: 1 }], track);
  const landing = { at: track.at + track.length, length: 1 };
  film.play(ghost, [{ visibility: "hidden" }], landing);
  film.play(now.element, [{ opacity: 0 }, {}], landing);
}

/** @type {(film: Film, track: Track) => void} */
function fall(film, track) {
  const old = film.before.get(track.key);
  if (!old?.inView) return;
  const gone = { transform: "translateY(5rem) rotate(14deg)", opacity: 0 };
  film.play(film.haunt(old, "falling"), [gone], track, "ease-in");
}

/** @type {(film: Film, track: Track) => void} */
function drop(film, track) {
  const sources = (track.sources ?? []).flatMap((key) => film.after.get(key) ?? []);
  if (!sources[0]?.inView) return;
  const above = around(sources, 0);
  const start = new DOMRect(centre(above).x, above.bottom + 16);
  const target = film.after.get(track.key);
  const lands = target?.inView;
  const end = lands ? centre(target.bar ?? target.box) : new DOMRect(start.x, start.y + 24);
  const label = film.prop("drop", { left: `${start.x}px`, top: `${start.y}px` });
  label.textContent = track.name ?? "";
  const transform = shift(end, start);
  const frames = [
    { opacity: 0, transform: "none" },
    { opacity: 1, transform: "none", offset: 0.08 },
    { opacity: 1, transform: "none", offset: 0.3, easing: "ease-in" },
    { opacity: lands ? 1 : 0, transform, offset: 0.96 },
    { opacity: 0, transform },
  ];
  film.play(label, frames, track, "linear");
}

/** @type {Effect} */
function mark(film, { name = "", at, length }, { element }) {
  film.classify(element, name, at, at + length);
}

/** @type {Effect} */
function count(film, { stops = [], length }, { element }) {
  const number = element.querySelector("[data-count]") ?? element;
  const bar = element.querySelector("[data-grow]");
  const last = Number(stops.at(-1)?.[1]);
  // Every value is laid out once and then only uncovered, since changing a text lays out the stage.
  // CSS shows the attribute, so the text that is read and copied stays the true one.
  const faces = new Map(stops.map(([, value]) => [value, document.createElement("i")]));
  for (const [value, face] of faces) {
    face.dataset.face = typeof value === "number" ? written(value) : value;
    number.append(face);
  }
  film.paint([...stops.map(([at]) => at), length], (time) => {
    const value = time < length ? stops.findLast(([at]) => at <= time)?.[1] : undefined;
    for (const [each, face] of faces) {
      face.classList.toggle("up", each === value);
      if (each === value) number.setAttribute("data-counting", face.dataset.face ?? "");
      if (time === Number.POSITIVE_INFINITY) face.remove();
    }
    if (value === undefined) number.removeAttribute("data-counting");
    number.classList.toggle("has-faces", time !== Number.POSITIVE_INFINITY);
    if (!(bar instanceof HTMLElement)) return;
    bar.style.scale = typeof value === "number" && last ? `${value / last} 1` : "";
  });
}

/** @type {(film: Film, track: Track) => void} */
function walk(film, track) {
  const stops = (track.stops ?? []).flatMap(([at, ...keys]) => {
    const things = keys.flatMap((key) => film.after.get(String(key)) ?? []);
    return things.length ? { at, things } : [];
  });
  if (!stops.length) return;
  const end = track.at + track.length;
  const isDot = track.name === "dot";
  // One marker for each key of a stop: they coincide unless a line break parts their things.
  for (let index = 0; index < stops[0].things.length; index++) {
    const boxes = stops.map(({ things }) => around(things, index));
    const spots = isDot ? boxes.map(centre) : boxes;
    const [first] = spots;
    // A marker that only slides needs no layout on the way.
    const resizes = spots.some(
      ({ width, height }) => Math.hypot(width - first.width, height - first.height) > 0.5,
    );
    /** @type {Keyframe[]} */
    const frames = stops.flatMap(({ at, things }, n) => {
      const { width, height } = placed(spots[n]);
      const look = {
        transform: shift(spots[n], first),
        opacity: Number(things[0].inView),
        ...(resizes && { width, height }),
      };
      const next = stops[n + 1]?.at ?? end;
      const leaves = isDot ? at : next - Math.min(160, (next - at) * 0.6);
      return [at, leaves].map((time) => ({ ...look, offset: (time - track.at) / track.length }));
    });
    const marker = film.prop(`marker ${track.name}`, placed(first));
    film.play(marker, [...frames, { ...frames.at(-1), offset: 1 }], track, "linear");
    film.classify(marker, "walking", track.at, end);
  }
  /** @type {(name: string, among: (things: Seen[]) => Seen[]) => void} */
  const leave = (name, among) => {
    const reached = new Map(
      stops.toReversed().flatMap(({ at, things }) => among(things).map((t) => [t.element, at])),
    );
    for (const [element, at] of reached) film.classify(element, name, at, film.length);
  };
  leave("passed", (things) => things);
  leave("paired", (things) => things.slice(0, -1));
}

/** These bring an element in, so it needs no motion by default. */
export const ENTRANCES = { show, draw, move, fuse, fly };
/** @type {Record<string, Effect>} */
export const ON_ELEMENTS = { ...ENTRANCES, mark, count };
/** @type {Record<string, (film: Film, track: Track) => void>} */
export const IN_THE_AIR = { fall, drop, walk };
