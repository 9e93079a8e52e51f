/** Runs one film at a time, forwards or backwards. */

export class Projector {
  /** @type {import("./film.js").Film | undefined} */
  film;
  #request = 0;
  #ends = 0;

  /** The milliseconds until the motion is over. */
  get remaining() {
    return this.film ? Math.max(this.#ends - performance.now(), 0) : 0;
  }

  /**
   * @param {import("./film.js").Film} film
   * @param {number} rate Below zero, it runs from its end.
   */
  run(film, rate) {
    const now = performance.now();
    const zero = rate < 0 ? now - film.length / rate : now;
    [this.film, this.#ends] = [film, now + film.length / Math.abs(rate)];
    film.roll(zero, rate);
    const tick = () => {
      if (!this.remaining) return this.finish();
      film.repaint((performance.now() - zero) * rate);
      this.#request = requestAnimationFrame(tick);
    };
    tick();
  }

  /**
   * Hold the film at this moment.
   * @param {number} time
   */
  seek(time) {
    cancelAnimationFrame(this.#request);
    this.film?.hold(time);
  }

  finish() {
    cancelAnimationFrame(this.#request);
    this.film?.strike();
    this.film = undefined;
  }
}
