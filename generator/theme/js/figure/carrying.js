/** Taking the reader's input across when a switch brings another field into view. */

import { all } from "../page.js";
import { onePerFigure } from "./companions.js";
import { requestsOf } from "./requests.js";

/** @typedef {import("./element.js").BpeFigure} BpeFigure */

class Carrier {
  /** @type {Record<string, string>} What was last put into each field. */
  #carried = {};

  /** @param {BpeFigure} figure */
  constructor(figure) {
    this.figure = figure;
  }

  /**
   * Call it before the figure's wish changes.
   * @param {string} option
   * @returns {Promise<void> | undefined}
   */
  across(option) {
    const { wish } = this.figure;
    const twins = all(this.figure, `[data-when^="${option}="]`);
    const left = twins.filter((field) => field.hidden).map((field) => field.dataset.field ?? "");
    const hasNews = left.some((name) => name in wish.changes && this.#isOwn(name));
    return hasNews || !twins.length ? this.#fetch(option) : undefined;
  }

  /** @param {string} name */
  #isOwn(name) {
    const { form, data, wish } = this.figure;
    return ![data.presets[wish.preset].form[name], this.#carried[name]].includes(
      form.value(name) ?? "",
    );
  }

  /** @param {string} option */
  async #fetch(option) {
    const { figure } = this;
    const before = all(figure, "[data-field]").map(({ dataset }) => dataset.field ?? "");
    const held = new Map(before.map((name) => [name, figure.form.value(name)]));
    const values = await requestsOf(figure).errand({
      op: "carry",
      option,
      value: figure.form.value(option),
    });
    for (const [name, value] of Object.entries(values ?? {})) {
      // A text that the reader wrote there is not replaced by one that we made.
      const isBox = figure.querySelector(`.field-box[data-field="${name}"]`);
      if ((isBox && this.#isOwn(name)) || figure.form.value(name) !== held.get(name)) continue;
      figure.form.set(name, value);
      this.#carried[name] = value;
    }
  }
}

export const carrierOf = onePerFigure(Carrier);
