// The confidence and the reasons that go with an answer, where the study asks for them.

import { el, option, options } from "./dom.js";
import { settings, text } from "./settings.js";

export class Ratings {
  constructor() {
    const { confidence, reasons } = settings;
    const other = option("checkbox", "other", text("other"));
    this.other = other.querySelector("input");
    this.ownWords = el("input", { type: "text", maxLength: 2000, hidden: true });
    this.ownWords.placeholder = text("other_reason");
    this.ownWords.setAttribute("aria-label", text("other_reason"));
    this.other.addEventListener("change", () => {
      this.ownWords.hidden = !this.other.checked;
      this.ownWords.focus();
    });

    const reasonBoxes = reasons.map((label) => option("checkbox", "reason", label));
    const steps = confidence.map((label) => option("radio", "confidence", label));
    this.node = el(
      "div",
      { className: "ratings" },
      reasons.length && options(text("reasons"), reasonBoxes, other, this.ownWords),
      confidence.length && options(text("confidence"), steps),
    );
  }

  get values() {
    const reasons = this.#ticked("reason");
    if (this.other.checked) {
      reasons.push([text("other"), this.ownWords.value.trim()].filter(Boolean).join(": "));
    }
    return { confidence: this.#ticked("confidence")[0], reason: reasons.join("; ") };
  }

  /** What is still to be answered, if anything. Picking no panel needs no reason. */
  missing(choice) {
    const { confidence, reason } = this.values;
    if (settings.reasons.length && choice.length && !reason) return text("reasons_missing");
    if (settings.confidence.length && !confidence) return text("confidence_missing");
    return "";
  }

  #ticked(name) {
    return [...this.node.querySelectorAll(`[name=${name}]:checked`)].map((input) => input.value);
  }
}
