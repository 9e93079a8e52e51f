/** The line beside the control that was last used: progress with Cancel, or a message with what may help. */

import { all, one } from "../page.js";

/** A quick answer shows no progress at all, so that typing does not flicker. */
const PATIENCE = 150;

export class Status {
  #timer = 0;

  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.element = one(figure, ".status");
    this.text = one(this.element, "[role=status]");
    /** @type {HTMLProgressElement} */
    this.meter = one(this.element, "progress");
    this.stage = one(figure, ".stage");
    this.cancel = one(this.element, "[data-do=cancel]");
    this.home = this.element.previousElementSibling;
  }

  /** @param {Element | null} control Where the next message belongs; with none, by the form. */
  standBy(control) {
    const neighbour = control ?? this.home;
    if (this.element.previousElementSibling !== neighbour) neighbour?.after(this.element);
  }

  /** @param {Working} working */
  progress({ label, done, total }) {
    if (total) this.meter.value = done / total;
    else this.meter.removeAttribute("value");
    this.meter.ariaLabel = label;
    const show = () => this.#set("working", `${this.meter.ariaLabel}…`);
    if (this.element.dataset.tone === "working") show();
    else this.#timer ||= window.setTimeout(show, PATIENCE);
  }

  /**
   * @param {string} message
   * @param {{tone?: "notice" | "error", offer?: "run" | "undo"}} [how] `offer` names a button.
   */
  say(message, { tone = "notice", offer } = {}) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#set(message ? tone : "", message, offer);
  }

  /**
   * @param {string} tone
   * @param {string} message
   * @param {string} [offer]
   */
  #set(tone, message, offer) {
    this.element.dataset.tone = tone;
    if (this.text.textContent !== message) this.text.textContent = message;
    this.meter.toggleAttribute("hidden", tone !== "working");
    this.stage.classList.toggle("awaiting", tone === "working");
    const buttons = all(this.element, "button");
    const hadFocus = buttons.some((button) => button === document.activeElement);
    const shown = buttons.find(
      ({ dataset }) => dataset.do === (tone === "working" ? "cancel" : offer),
    );
    for (const button of buttons) button.toggleAttribute("hidden", button !== shown);
    if (tone === "error" && this.element.closest(".sheet, .workbench")) {
      this.element.scrollIntoView({ block: "nearest" });
    }
    if (hadFocus) (shown ?? this.stage).focus({ preventScroll: true });
  }
}
