/** A frame's timeline, made ready to be shown at any moment of it. */

import { EASE, ENTRANCES, IN_THE_AIR, ON_ELEMENTS } from "./effects.js";
import { lookalike, see, survey } from "./survey.js";

const GLIDE = { at: 0, length: 550 };

/**
 * The keys in the frame before whose looks these tracks need.
 * @param {Track[]} tracks
 */
export const keysLeftBehind = (tracks) =>
  new Set(
    tracks.flatMap((t) => (t.effect === "fall" ? t.key : (t.effect === "fuse" && t.sources) || [])),
  );

export class Film {
  /** @type {Animation[]} */
  #animations = [];
  /** @type {{turns: number[], paint: (time: number) => void, passed: number}[]} */
  #painters = [];

  /**
   * @param {HTMLElement} scene Holds the frame that the motion leads to.
   * @param {HTMLElement} overlay Lies on it, for what is seen only on the way.
   * @param {import("./survey.js").Survey} before The frame that it starts from.
   * @param {Track[]} tracks
   */
  constructor(scene, overlay, before, tracks) {
    this.scene = scene;
    this.overlay = overlay;
    this.before = before;
    this.after = survey(scene);
    this.length = Math.max(0, ...tracks.map((track) => track.at + track.length));
    const whole = see(scene, scene);
    const entering = new Set(tracks.filter((t) => t.effect in ENTRANCES).map((t) => t.key));
    const timing = tracks.find((t) => t.effect === "move" && !t.key) ?? GLIDE;
    for (const [key, now] of this.after) {
      const rides = now.element.parentElement?.closest("[data-key]");
      if (!rides && !entering.has(key))
        ENTRANCES.move(this, { ...timing, effect: "move", key }, now);
    }
    for (const track of tracks) {
      const now = track.key ? this.after.get(track.key) : whole;
      if (now && track !== timing) ON_ELEMENTS[track.effect]?.(this, track, now);
      IN_THE_AIR[track.effect]?.(this, track);
    }
  }

  /**
   * Hand the animations to the browser, which can run many of them without the page's thread.
   * @param {number} start When the film's time is zero, on the document's timeline.
   * @param {number} rate
   */
  roll(start, rate) {
    for (const animation of this.#animations)
      Object.assign(animation, { playbackRate: rate, startTime: start });
  }

  /** @param {number} time */
  hold(time) {
    for (const animation of this.#animations) {
      animation.pause();
      animation.currentTime = time;
    }
    this.repaint(time);
  }

  /** @param {number} time */
  repaint(time) {
    for (const painter of this.#painters) {
      const passed = painter.turns.filter((turn) => turn <= time).length;
      if (passed !== painter.passed) painter.paint(time);
      painter.passed = passed;
    }
  }

  /** The moments at which it needs repainting. */
  get turns() {
    return this.#painters.flatMap(({ turns }) => turns);
  }

  /** Leave the scene as its template drew it. */
  strike() {
    this.repaint(Number.POSITIVE_INFINITY);
    for (const animation of this.#animations) animation.cancel();
    this.overlay.replaceChildren();
  }

  /**
   * @param {Element} element
   * @param {Keyframe[] | PropertyIndexedKeyframes} frames
   * @param {{at: number, length: number}} when
   */
  play(element, frames, { at, length }, easing = EASE) {
    const fill = element.parentElement === this.overlay ? "both" : "backwards";
    const effect = new KeyframeEffect(element, frames, {
      delay: at,
      duration: length,
      easing,
      fill,
    });
    this.#animations.push(Object.assign(new Animation(effect), { id: "travel" }));
    this.length = Math.max(this.length, at + length);
  }

  /**
   * For what cannot be animated.
   * @param {number[]} turns The moments at which its result changes.
   * @param {(time: number) => void} paint It is called with Infinity once the film is over.
   */
  paint(turns, paint) {
    this.#painters.push({ turns: [...turns, Number.POSITIVE_INFINITY], paint, passed: -1 });
  }

  /** @type {(element: Element, name: string, from: number, until: number) => void} For a while. */
  classify(element, name, from, until) {
    this.paint([from, until], (time) =>
      element.classList.toggle(name, time >= from && time < until),
    );
  }

  /**
   * Put a copy of a thing on the overlay, where it stood.
   * @param {import("./survey.js").Seen} seen
   * @param {string} role
   */
  haunt({ element, copy, box, fontSize }, role) {
    const ghost = lookalike(copy ?? element);
    const [left, top, width, height] = [box.x, box.y, box.width, box.height].map((n) => `${n}px`);
    Object.assign(ghost.style, { left, top, width, height, fontSize });
    ghost.removeAttribute("data-pair-count");
    ghost.classList.add("ghost", role);
    return this.overlay.appendChild(ghost);
  }

  /**
   * Put something new on the overlay.
   * @param {string} className
   * @param {Partial<CSSStyleDeclaration>} [style]
   */
  prop(className, style = {}) {
    const element = Object.assign(document.createElement("span"), { className });
    Object.assign(element.style, style);
    return this.overlay.appendChild(element);
  }
}
