/** Changing a stage into a new frame, so that what stays keeps its focus and its scroll. */

import { Idiomorph } from "idiomorph";

/**
 * @param {HTMLElement} stage
 * @param {string} html
 */
export function morph(stage, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  Idiomorph.morph(stage, [...template.content.childNodes], {
    morphStyle: "innerHTML",
    callbacks: {
      // The reader's fold-outs stay as they are, and so does what other code has mounted.
      beforeAttributeUpdated: (name, element) => !(name === "open" && element.matches("details")),
      beforeNodeMorphed: (old) => !(old instanceof HTMLElement && "keep" in old.dataset),
    },
  });
}
