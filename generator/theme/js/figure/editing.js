/** What follows when the reader edits a field, or gives it files. */

import { reason, t } from "../page.js";
import { loadKit, tryKit } from "../waking.js";

/** @typedef {import("./element.js").BpeFigure} BpeFigure */

/** Past any training's last step, which is therefore shown. */
const END = "100000";

/** @param {unknown} error */
export const editingIsOff = (error) =>
  t("Editing is off, because Python could not start: {why}.", {
    why: error instanceof Error ? error.message : String(error),
  });

/**
 * @param {BpeFigure} figure
 * @param {HTMLElement} field
 * @param {string} [notice]
 */
export async function edited(figure, field, notice) {
  figure.player?.pause();
  figure.status.standBy(field);
  const name = field.dataset.field ?? "";
  figure.stage.deck.attendTo(name);
  if (figure.data.carries.includes(name)) {
    figure.ariaBusy = "true";
    await (await tryKit())?.carrierOf(figure).across(name);
  }
  figure.showForm(stateAfterEdit(figure), notice);
}

/**
 * @param {BpeFigure} figure
 * @param {HTMLElement} field
 * @param {File[]} files
 */
export async function openFiles(figure, field, files) {
  const { form, status } = figure;
  status.standBy(field);
  const read = await loadKit()
    .then(({ filling }) => filling(figure, field, files))
    .catch((error) => void status.say(reason(error), { tone: "error" }));
  if (!read) return;
  form.set(field.dataset.field ?? "", read.text, read.name);
  form.resetAfter(field.dataset.field ?? "");
  edited(figure, field, read.notice ?? undefined);
}

/**
 * The state for new input. A player that was at its end stays at the end, wherever that now is.
 * @param {BpeFigure} figure
 * @returns {State}
 */
function stateAfterEdit({ data, wish, isLed, frame }) {
  const player = frame?.player;
  if (data.exercise || (isLed && data.autoplay)) return {};
  if (!player?.step) return wish.state;
  if (data.restarts) return { step: END };
  return player.step === player.length ? { ...wish.state, step: END } : wish.state;
}
