/** Objects that the kit keeps for a figure, which itself is made before the kit arrives. */

/** @typedef {import("./element.js").BpeFigure} BpeFigure */

/**
 * @template T
 * @param {new (figure: BpeFigure) => T} Companion
 * @returns {(figure: BpeFigure) => T}
 */
export function onePerFigure(Companion) {
  const made = new WeakMap();
  return (figure) => made.get(figure) ?? made.set(figure, new Companion(figure)).get(figure);
}
