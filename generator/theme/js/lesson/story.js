/** A figure pinned beside its passages. Scrolling sets the figure, and the figure marks a passage. */

import { keyOf, sameView } from "../figure/prebuilt.js";
import { all, hit, one } from "../page.js";
import { isUntouched } from "../site/address.js";
import { scrolling, wishOf } from "./cues.js";

/** @typedef {{element: HTMLElement, wish: Wish, place: number}} Passage */

/** How long a scroll of our own may take before the reader's scrolling counts again. */
const STEERING = 1200;
const UNDER = 140;
/** A presenter passes every beat on the way to a passage up to this many steps away. */
const NEAR = 6;

export class Story {
  /** @type {Passage | undefined} The one that is marked. */
  #marked;
  /** @type {Passage | undefined} The last one that has reached the reading line. */
  #read;
  /** @type {IntersectionObserver | undefined} */
  #watcher;
  /** @type {Passage | undefined} The one whose cue was just pressed. */
  #pressed;
  #steering = 0;
  #aim = 0;
  #line = 0;
  /** How much of the window's top the figure covers. */
  #covered = 0;

  /** @param {HTMLElement} element */
  constructor(element) {
    /** @type {import("../figure/element.js").BpeFigure} */
    const figure = one(element, "bpe-figure");
    this.figure = figure;
    this.pin = one(element, ".pin");
    this.element = element;
    this.back = one(element, "[data-do=example]");
    /** @type {Passage[]} */
    this.passages = all(element, ".passage").map((passage) => {
      const wish = wishOf(one(passage, "[data-cue]"));
      return {
        element: passage,
        wish,
        get place() {
          return figure.prebuilt.find(wish)?.player?.place ?? 0;
        },
      };
    });
    element.addEventListener("click", (event) => {
      const passage = hit(event, "[data-cue]")?.closest(".passage");
      this.#pressed = this.passages.find((each) => each.element === passage);
    });
    this.back.addEventListener("click", () => {
      figure.showExample((this.#read ?? this.passages[0]).wish);
      figure.stage.element.focus({ preventScroll: true });
    });
    figure.addEventListener("bpe-change", () => {
      this.#offerExample();
      // While a press waits for its frame, a scroll from just before it must not undo it.
      if (figure.ariaBusy === "true" && !figure.isLed && !this.#steering)
        this.#read = this.#atLine();
    });
    figure.addEventListener("bpe-frame", (event) =>
      this.#follow(/** @type {CustomEvent} */ (event).detail),
    );
    figure.addEventListener("bpe-reveal", (event) => {
      if (!this.#isPinned) return;
      event.preventDefault();
      this.#steer(this.#marked ?? this.#read ?? this.passages[0], "instant");
    });
    for (const type of ["wheel", "touchmove"]) {
      addEventListener(type, () => this.#steering && this.#release(true), { passive: true });
    }
    addEventListener("resize", () => this.#watch());
    this.#watch();
  }

  /**
   * Go to the next or the previous passage, unless the player's own next stop is on the way there.
   * @param {1 | -1} way
   */
  turn(way) {
    const { player, wish, isEdited } = this.figure;
    const marked = this.#marked ?? this.passages[0];
    const target = this.passages[this.passages.indexOf(marked) + way];
    if (isEdited || !target) return false;
    if (player) {
      const isAlike = target.wish.preset === wish.preset && sameView(target.wish.state, wish.state);
      const isOnTheWay = isAlike && (target.place - player.place) * way > 0;
      const isPastOwn = way < 0 && player.place > marked.place;
      if ((isOnTheWay || isPastOwn) && Math.abs(target.place - player.place) <= NEAR) return false;
    }
    this.#turnTo(target);
    return true;
  }

  get #isPinned() {
    const scrolls = document.documentElement.scrollHeight > innerHeight + 1;
    return (
      scrolls &&
      !document.querySelector(".presenting") &&
      getComputedStyle(this.pin).position === "sticky"
    );
  }

  /** The reading line is halfway down the window, or a few lines under a figure on top. */
  #watch() {
    const [stage, text] = [this.pin, this.passages[0].element].map((e) =>
      e.getBoundingClientRect(),
    );
    this.#covered = stage.left < text.right && text.left < stage.right ? stage.height : 0;
    const half = (document.documentElement.clientHeight - this.#covered) / 2;
    this.#line = Math.round(this.#covered + (this.#covered ? Math.min(half, UNDER) : half));
    const below = document.documentElement.clientHeight - this.#line;
    this.#watcher?.disconnect();
    // All that is above the line counts, so that no jump can pass a passage unseen.
    const area = { root: document, rootMargin: `1000000px 0px ${-below}px` };
    this.#watcher = new IntersectionObserver(() => this.#steering || this.#onScroll(), area);
    for (const { element } of this.passages) this.#watcher.observe(element);
  }

  #atLine() {
    return this.passages.findLast(
      ({ element }) => element.getBoundingClientRect().top <= this.#line + 1,
    );
  }

  #onScroll() {
    const [before, passage] = [this.#read, this.#atLine()];
    if (!this.#isPinned || passage === before) return;
    this.#read = passage;
    // On arriving, a state from a link stays. The reader's own input always does.
    if (this.figure.isEdited || (!before && !this.#marked && !isUntouched(this.figure))) return;
    const shown = passage ?? this.passages[0];
    if (!passage && this.#marked === shown) return;
    this.#pressed = shown;
    this.figure.showExample(shown.wish, { travel: true, led: true });
  }

  /** @param {{wish: Wish, frame: Frame, restored?: boolean, led?: boolean}} shown */
  #follow({ wish, frame, restored, led }) {
    this.#offerExample();
    const pressed = this.#pressed;
    this.#pressed = undefined;
    this.#marked = this.figure.isEdited ? undefined : (pressed ?? this.#belongingTo(wish, frame));
    for (const { element } of this.passages) {
      const isMarked = element === this.#marked?.element;
      element.ariaCurrent = isMarked ? "step" : null;
      element.firstElementChild?.classList.toggle("marked", isMarked);
    }
    const { place = 0, next } = frame.player ?? {};
    const isBetween = !restored && !led && place !== this.#marked?.place;
    this.element.classList.toggle("between", isBetween && Boolean(frame.player));
    const following = this.#marked && this.passages[this.passages.indexOf(this.#marked) + 1];
    if (!next && following) this.figure.player?.leadOn(() => this.#turnTo(following));
    const byPlayer = !restored && !led && !pressed;
    if (byPlayer && this.#marked && this.#isPinned) this.#steer(this.#marked, scrolling());
  }

  /** @param {Passage} passage */
  #turnTo(passage) {
    this.#pressed = passage;
    this.figure.showExample(passage.wish, { travel: true });
    if (this.#isPinned) this.#steer(passage, scrolling());
  }

  /**
   * The last passage that the player has reached; by choice, one with the same preset and view.
   * @type {(wish: Wish, frame: Frame) => Passage | undefined}
   */
  #belongingTo(wish, frame) {
    const place = frame.player?.place ?? 0;
    const ours = this.passages.filter((each) => each.wish.preset === wish.preset);
    const alike = ours.filter((each) => sameView(each.wish.state, wish.state));
    const reached = (/** @type {Passage[]} */ among) => among.filter((each) => each.place <= place);
    if (!frame.player) return alike.find((each) => each === this.#marked) ?? alike[0];
    const fitting = reached(alike).length ? reached(alike) : reached(ours);
    const furthest = Math.max(...fitting.map((each) => each.place));
    const best = fitting.filter((each) => each.place === furthest);
    const exact = best.find((each) => keyOf(each.wish.state) === keyOf(wish.state));
    return best.find((each) => each === this.#marked) ?? exact ?? best[0] ?? ours[0];
  }

  /**
   * Bring a passage to the reading line, without the passages on the way setting the figure.
   * @type {(passage: Passage, behavior: ScrollBehavior) => void}
   */
  #steer(passage, behavior) {
    this.#read = passage;
    const { top, bottom } =
      passage.element.firstElementChild?.getBoundingClientRect() ?? new DOMRect();
    const room = document.documentElement.clientHeight;
    const isRead = this.#atLine() === passage && top >= this.#covered && bottom <= room;
    const middle = Math.min(this.#line - 8, (room - bottom + top) / 2);
    const wanted = isRead ? 0 : top - (this.#covered ? this.#covered + 14 : middle);
    // Never so far that the figure comes unpinned, and takes its buttons from under the pointer.
    const [story, stuck] = [this.element.getBoundingClientRect(), getComputedStyle(this.pin).top];
    const least = story.top - Number.parseFloat(stuck);
    const most = least + story.height - this.pin.offsetHeight;
    const distance = Math.max(Math.min(wanted, most), least);
    if (Math.abs(distance) < 1) return;
    clearTimeout(this.#steering);
    this.#steering = window.setTimeout(() => this.#release(), STEERING);
    this.#aim = scrollY + distance;
    scrollBy({ top: distance, behavior });
  }

  #release(byReader = false) {
    clearTimeout(this.#steering);
    this.#steering = 0;
    // Our own scroll may have stopped short. Then the next passage to cross the line counts.
    if (byReader || Math.abs(scrollY - this.#aim) > 2) this.#onScroll();
    else this.#read = this.#atLine();
  }

  #offerExample() {
    this.back.hidden = !this.figure.isEdited;
  }
}
