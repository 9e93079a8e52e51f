/** Runs one film at a time, forwards or backwards. */

export class Projector {
  /** @type {import("./film.js").Film | undefined} */
  film;
  #timer = 0;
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
    // Asking for every frame would make the page's thread restyle all that the browser is moving.
    const turns = film.turns.map((turn) => zero + turn / rate);
    const tick = () => {
      const present = performance.now();
      if (present >= this.#ends) return this.finish();
      film.repaint((present - zero) * rate);
      const next = Math.min(this.#ends, ...turns.filter((turn) => turn > present));
      this.#timer = window.setTimeout(tick, Math.ceil(next - present));
    };
    tick();
  }

  /**
   * Hold the film at this moment.
   * @param {number} time
   */
  seek(time) {
    clearTimeout(this.#timer);
    this.film?.hold(time);
  }

  finish() {
    clearTimeout(this.#timer);
    this.film?.strike();
    this.film = undefined;
  }
}
