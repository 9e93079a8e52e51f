/** What an edit does to the player's place. */

/** @typedef {import("./element.js").BpeFigure} BpeFigure */

/** Past any training's last step, which is therefore shown. */
const END = "100000";

/**
 * The state for new input. A player that was at its end stays at the end, wherever that now is.
 * @param {BpeFigure} figure
 * @param {Frame["player"]} player
 * @returns {State}
 */
export function stateAfterEdit({ data, wish, isLed }, player) {
  if (data.exercise || (isLed && data.autoplay)) return {};
  if (!player?.step) return wish.state;
  if (data.restarts) return { step: END };
  return player.step === player.length ? { ...wish.state, step: END } : wish.state;
}
