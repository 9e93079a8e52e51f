/** Turns the panels that do not fit side by side into tabs. */

import { all, hit, one } from "../page.js";

/** The least width of a panel, in rem. */
const PANEL = 19;

const remInPixels = () => Number.parseFloat(getComputedStyle(document.documentElement).fontSize);

export class Deck {
  /** The `data-panel` of the tab in front. */
  #chosen = "";
  #edited = "";
  /** How many panels fit side by side. A new frame keeps it, since measuring lays out the stage. */
  #room = 0;

  /**
   * @param {HTMLElement} stage
   * @param {() => void} onChoice
   */
  constructor(stage, onChoice) {
    this.stage = stage;
    stage.addEventListener("click", (event) => {
      const name = hit(event, "[data-shows]")?.dataset.shows;
      if (name === undefined) return;
      [this.#chosen, this.#edited] = [name, ""];
      onChoice();
    });
  }

  /**
   * With the next frame, bring forward the panel that shows what this field holds.
   * @param {string} field
   */
  attendTo(field) {
    this.#edited = field;
  }

  resized() {
    this.#room = 0;
  }

  /** @param {boolean} newBeat Then a panel that the frame brings forward beats the reader's choice. */
  arrange(newBeat) {
    const deck = this.stage.querySelector(".deck");
    if (!(deck instanceof HTMLElement)) return;
    const panels = all(deck, ":scope > [data-panel]");
    this.#room ||= Math.floor(deck.clientWidth / remInPixels() / PANEL) || 1;
    const columns = Math.min(this.#room, panels.length);
    const tabbed = columns < panels.length ? panels.slice(columns - 1) : [];
    const asked = tabbed.find((panel) => "front" in panel.dataset);
    const chosen = tabbed.find((panel) => panel.dataset.panel === this.#chosen);
    if (newBeat) this.#edited = "";
    const typed = tabbed.find(({ dataset }) => (dataset.for ?? dataset.panel) === this.#edited);
    const front = typed || (newBeat && asked) || chosen || asked || tabbed[0];
    this.#chosen = front?.dataset.panel ?? this.#chosen;
    deck.style.setProperty("--columns", String(columns));
    for (const panel of panels) {
      panel.classList.toggle("tabbed", tabbed.includes(panel));
      panel.classList.toggle("behind", tabbed.includes(panel) && panel !== front);
    }
    const tabs = one(deck, ".tabs");
    while (tabs.children.length > tabbed.length) tabs.lastElementChild?.remove();
    tabbed.forEach((panel, index) => {
      const tab = tabs.children[index] ?? tabs.appendChild(document.createElement("button"));
      tab.textContent = panel.dataset.tab ?? panel.querySelector("b")?.textContent ?? "";
      tab.setAttribute("type", "button");
      tab.setAttribute("data-shows", panel.dataset.panel ?? "");
      tab.ariaPressed = String(panel === front);
    });
    const { offsetLeft = 0, offsetWidth = 0 } = all(tabs, "[aria-pressed=true]")[0] ?? {};
    tabs.scrollLeft = offsetLeft + offsetWidth / 2 - tabs.clientWidth / 2;
  }
}
