/** A figure's menu, and the bench beside a wide workbench, which takes over its options. */

import { hit, one } from "../page.js";

/**
 * @param {HTMLElement} figure
 * @param {import("./status.js").Status} status
 */
export function enableMenu(figure, status) {
  /** @type {HTMLDetailsElement} */
  const menu = one(figure, ".menu");
  const sheet = one(menu, ".sheet");
  menu.addEventListener("toggle", () => {
    figure.classList.toggle("has-open-menu", menu.open);
    if (menu.open) sheet.scrollIntoView({ block: "nearest" });
    else if (menu.contains(status.element)) status.standBy(null);
  });
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    one(menu, "summary").focus();
  });
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, (event) => {
      if (hit(event, ".menu") !== menu) menu.open = false;
    });
  }
  const more = menu.querySelector(".more");
  if (!more || !figure.matches(".workbench")) return;
  const bench = one(figure, ".bench");
  new ResizeObserver(() => {
    const home = getComputedStyle(bench).display === "contents" ? sheet : bench;
    if (more.parentElement !== home) home.append(more);
  }).observe(figure);
}
