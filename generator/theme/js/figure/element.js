/**
 * `<bpe-figure>`: turns what the reader does into a wish, and a wish into a frame.
 *
 * Events, which bubble: `bpe-change` when the reader's wish changes, `bpe-frame` when a frame is
 * shown, and `bpe-result` with the outcome of an exercise.
 */

import { all, hit, one, reason, t } from "../page.js";
import { kitAtHand, loadKit, tryKit } from "../waking.js";
import { arrival } from "./arrival.js";
import { scrollTo } from "./edges.js";
import { edited, editingIsOff, openFiles } from "./editing.js";
import { Form } from "./form.js";
import { enableMenu } from "./menu.js";
import { Peek } from "./peek.js";
import { Player } from "./player.js";
import { applyAction, Prebuilt, sameInput } from "./prebuilt.js";
import { Stage } from "./stage.js";
import { Status } from "./status.js";

/**
 * `restored`: it comes from a link or the like, and nobody is told. `led`: the page chose it, by a
 * scroll or by playing, and not the reader. `pressed`: a control in the frame asked for it.
 * `own`: it is the reader's own input, from before a reload or from a figure that this one follows.
 * @typedef {Partial<Record<"travel" | "restored" | "led" | "pressed" | "own", boolean>> & {notice?: string}} Manner
 */

/**
 * A preset as its author wrote it.
 * @param {string} preset
 * @returns {Wish}
 */
const example = (preset) => ({ preset, changes: {}, state: {} });

export class BpeFigure extends HTMLElement {
  /** @type {FigureData} */
  data = JSON.parse(one(this, "script[type='application/json']").textContent ?? "");
  /** @type {Wish} */
  wish = example(this.data.first);
  stage = new Stage(this);
  status = new Status(this);
  form = new Form(
    this,
    this.data,
    (field) => edited(this, field),
    (field, files) => openFiles(this, field, files),
  );
  player = this.querySelector(".player")
    ? new Player(this, (...move) => this.act(...move), this.stage.projector)
    : undefined;
  /** Whether the page chose the wish, and not the reader. */
  isLed = false;
  prebuilt = new Prebuilt(this);

  #shown = this.wish;
  /** @type {Frame | undefined} */
  #frame = this.prebuilt.opening;
  #formPreset = this.data.first;
  /** @type {Manner} */
  #manner = {};
  /** @type {{wish: Wish, abort: AbortController} | undefined} */
  #inFlight;
  /** @type {Wish | undefined} The reader's own input, after a preset has taken its place. */
  #replaced;
  /** Why the form holds other input than the frame. */
  #mismatch = "";
  #peek = new Peek(
    this.stage,
    (action) => this.#frameFor({ ...this.wish, state: applyAction(this.wish.state, action) }),
    () => this.#frame,
  );

  constructor() {
    super();
    this.#choosePreset(this.data.first, {});
    this.#draw(this.wish, this.#frame, { restored: true });
    const { opening } = this.dataset; // a figure that is saved as a file of its own has this
    if (opening !== undefined)
      this.#want({ ...this.wish, state: applyAction({}, opening) }, { restored: true, led: true });
    this.addEventListener("click", (event) => this.#onClick(event));
    enableMenu(this, this.status);
  }

  /** The one that is shown. */
  get frame() {
    return this.#frame;
  }

  /** Whether the reader has changed the input. */
  get isEdited() {
    return Object.keys(this.#wishOfForm({}).changes).length > 0;
  }

  /** How many milliseconds the present motion takes at normal speed; 0 once it is over. */
  get duration() {
    return this.stage.projector.film?.length ?? 0;
  }

  /**
   * Hold the present motion at this moment.
   * @param {number} time
   */
  seek(time) {
    this.player?.pause();
    this.stage.projector.seek(time);
  }

  /**
   * Go to the state that an action names.
   * @param {string} action
   */
  act(action, travel = true, led = false) {
    this.#want({ ...this.wish, state: applyAction(this.wish.state, action) }, { travel, led });
  }

  /**
   * Show one of the author's examples. Input that it replaces can be brought back.
   * @param {Wish} wish
   * @param {Manner} [manner]
   */
  showExample(wish, manner = {}) {
    this.player?.pause();
    if (this.isEdited) this.#replaced = this.#wishOfForm(this.wish.state);
    this.#load(wish, manner);
    if (!this.#replaced || manner.notice) return;
    this.status.standBy(this.querySelector(".presets"));
    this.status.say(t("The example replaced your input."), { offer: "undo" });
  }

  /**
   * Put these values into the form, as if they had been typed there.
   * @param {Record<string, string>} values
   */
  take(values) {
    for (const [name, value] of Object.entries(values)) this.form.set(name, value);
    this.#want(this.#wishOfForm(this.data.exercise ? {} : this.wish.state), {
      restored: true,
      own: true,
    });
  }

  /**
   * Show a wish from a link, or from another figure. False if it does not fit this figure.
   * @param {Wish} wish
   * @param {{wait?: boolean, own?: boolean}} [how] With `wait`, Python starts only when the reader presses Run.
   */
  restore(wish, { wait = false, own = false } = {}) {
    const fits =
      Object.hasOwn(this.data.presets, wish.preset) &&
      Object.keys(wish.changes).every((name) => this.form.has(name)) &&
      Object.keys(wish.state).every((name) => this.data.stateNames.includes(name));
    if (!fits) return false;
    this.#choosePreset(wish.preset, wish.changes);
    if (wait && !this.prebuilt.find(wish)) {
      this.#abort();
      this.wish = wish;
      this.ariaBusy = "false";
      this.toggleAttribute("data-stale", true);
      this.#post(Object.values(wish.changes).reduce((a, b) => (b.length > a.length ? b : a), ""));
      this.status.say(t("Press Run to train on this input."), { offer: "run" });
    } else {
      this.#want(wish, { restored: true, own });
    }
    return true;
  }

  /**
   * Show another state without telling anyone, and leave the form as the reader has it.
   * @param {State} state
   */
  showState(state) {
    this.#want({ ...this.wish, state }, { restored: true, led: this.isLed });
  }

  /**
   * Go back to the figure as its author wrote it, and say why.
   * @param {string} notice
   */
  showDefault(notice) {
    this.showExample(example(this.data.first), { restored: true, notice });
  }

  /**
   * Show what the form now holds.
   * @param {State} state
   * @param {string} [notice]
   */
  showForm(state, notice) {
    this.#want(this.#wishOfForm(state), { notice });
  }

  /** @param {boolean} mayDownload See `Requests.warmUp`. An edit reports whatever goes wrong. */
  async warmUp(mayDownload) {
    const kit = await tryKit();
    if (!this.#inFlight) kit?.requestsOf(this).warmUp(this.#shown, mayDownload);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const action = hit(event, "[data-action]")?.dataset.action;
    const preset = hit(event, "[data-preset]")?.dataset.preset;
    if (action !== undefined) {
      this.player?.pause();
      const state = applyAction(this.wish.state, action);
      this.#want({ ...this.wish, state }, { travel: true, pressed: true });
    } else if (preset !== undefined) {
      this.showExample(example(preset));
    } else if (hit(event, ".status [data-do=undo]") && this.#replaced) {
      this.#load(this.#replaced, {});
      this.#replaced = undefined;
      (all(this, "[data-preset][aria-pressed=true]")[0] ?? this.stage.element).focus();
    } else if (hit(event, ".status [data-do=run]")) {
      this.showForm(this.wish.state);
    } else if (hit(event, ".status [data-do=cancel]")) {
      kitAtHand()?.requestsOf(this).endIfStuck();
      this.#fallBack(this.#shown, t("Cancelled. The figure still shows the earlier input."));
    }
  }

  /**
   * Put a wish into the form, and show it.
   * @param {Wish} wish
   * @param {Manner} manner
   */
  #load(wish, manner) {
    this.#choosePreset(wish.preset, wish.changes);
    this.#want(wish, manner);
  }

  /**
   * @param {string} preset
   * @param {Record<string, string>} changes
   */
  #choosePreset(preset, changes) {
    this.#formPreset = preset;
    this.form.fill(this.data.presets[preset], changes);
    for (const button of all(this, "[data-preset]")) {
      button.ariaPressed = String(button.dataset.preset === preset);
      if (button.dataset.preset === preset) scrollTo(button, button.parentElement);
    }
  }

  /** @param {Wish} wish */
  async #frameFor(wish) {
    if (this.#shown !== this.wish) return undefined;
    const [stored, kit] = await Promise.all([this.prebuilt.fetch(wish), tryKit()]);
    return stored ?? kit?.requestsOf(this).quietly(wish);
  }

  /**
   * @param {Wish} wish
   * @param {Manner} manner
   */
  #want(wish, manner) {
    this.wish = wish;
    this.#manner = manner;
    this.isLed = Boolean(manner.led);
    const stored = this.prebuilt.find(wish);
    // Motion waits for the kit, and for the timelines, which come with the other frames.
    const moves = !manner.restored && stored?.html !== this.#frame?.html;
    const frame = moves && !(kitAtHand() && this.prebuilt.isWhole) ? undefined : stored;
    // A request for an earlier step of the same training may finish: a drag then keeps drawing.
    if (this.#inFlight && (frame || !sameInput(this.#inFlight.wish, wish))) this.#abort();
    if (frame) this.#draw(wish, frame, manner);
    else if (!this.#inFlight) this.#fetch();
    if (!manner.restored) this.dispatchEvent(new Event("bpe-change", { bubbles: true }));
  }

  /** @param {string | undefined} text To show in place of the frame, until there is one for it. */
  #post(text) {
    for (const poster of all(this, ".poster")) {
      Object.assign(poster, { hidden: text === undefined, textContent: text?.slice(0, 400) });
      this.stage.element.classList.toggle("posted", text !== undefined);
    }
  }

  #abort() {
    this.#inFlight?.abort.abort();
    this.#inFlight = undefined;
  }

  async #fetch() {
    const [wish, manner, abort] = [this.wish, this.#manner, new AbortController()];
    this.#inFlight = { wish, abort };
    this.ariaBusy = "true";
    try {
      // A stored frame can do without the kit, and then has no motion.
      const [stored] = await Promise.all([this.prebuilt.fetch(wish), tryKit()]);
      abort.signal.throwIfAborted();
      const frame =
        stored ??
        (await (await loadKit()).requestsOf(this).ask(wish, { op: "frame" }, abort.signal));
      if (abort.signal.aborted) return;
      this.#inFlight = undefined;
      this.#draw(wish, frame, manner);
      if (this.wish !== wish) this.#fetch();
    } catch (error) {
      if (!abort.signal.aborted) this.#failed(error, manner);
    }
  }

  /**
   * @param {unknown} error
   * @param {Manner} manner
   */
  #failed(error, manner) {
    this.#inFlight = undefined;
    this.player?.pause();
    const kit = kitAtHand();
    if (!kit || error instanceof kit.EngineError) {
      const fallback = this.prebuilt.find(this.#shown) ? this.#shown : example(this.wish.preset);
      this.#fallBack(fallback, `${editingIsOff(error)} ${t("The figure shows its own example.")}`);
    } else if (manner.restored && !manner.own) {
      const damaged = t("This link is damaged, so the figure shows its default.");
      this.#fallBack(example(this.wish.preset), `${damaged} ${reason(error)}`);
    } else {
      this.ariaBusy = "false";
      this.toggleAttribute("data-stale", true);
      this.status.say(reason(error), { tone: "error" });
    }
  }

  /**
   * Show an earlier input again. What the reader typed stays in the form, for Run to try anew.
   * @param {Wish} wish
   * @param {string} message
   */
  #fallBack(wish, message) {
    this.#abort();
    this.player?.pause();
    [this.wish, this.#mismatch] = [wish, message];
    this.#draw(wish, wish === this.#shown ? this.#frame : this.prebuilt.find(wish), {
      restored: true,
    });
    this.status.say(message, { offer: "run" });
    this.dispatchEvent(new Event("bpe-change", { bubbles: true }));
  }

  /**
   * @param {Wish} wish
   * @param {Frame | undefined} frame
   * @param {Manner} manner
   */
  #draw(wish, frame, manner) {
    if (!frame) return;
    const { travel, restored, led, pressed, notice = "" } = manner;
    const current = wish === this.wish;
    const old = { wish: this.#shown, frame: this.#frame ?? frame };
    const travels = travel && sameInput(wish, old.wish);
    this.#peek.end();
    this.#post(undefined);
    [this.#shown, this.#frame] = [wish, frame];
    const how = travels ? arrival(old, { wish, frame }, this.prebuilt) : {};
    this.stage.show(frame, { ...how, speed: this.player?.speed });
    if (current && !restored && !led) this.stage.announce();
    // What a press opens, opens in view.
    if (pressed && !this.matches(".staged")) this.scrollIntoView({ block: "nearest" });
    this.player?.update(frame.player, current);
    this.toggleAttribute("data-stale", false);
    this.ariaBusy = String(!current);
    if (sameInput(wish, this.#wishOfForm({})))
      this.status.say(`${notice} ${frame.notice ?? ""}`.trim());
    else this.status.say(this.#mismatch, { offer: this.#mismatch ? "run" : undefined });
    const detail = { wish, frame, restored, led };
    if (current) this.dispatchEvent(new CustomEvent("bpe-frame", { bubbles: true, detail }));
    if (frame.result && !restored && !led) {
      this.dispatchEvent(new CustomEvent("bpe-result", { bubbles: true, detail: frame.result }));
    }
  }

  /**
   * @param {State} state
   * @returns {Wish}
   */
  #wishOfForm(state) {
    const preset = this.#formPreset;
    return { preset, changes: this.form.changes(this.data.presets[preset]), state };
  }
}
