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

    const boxes = reasons.map((label) => option("checkbox", "reason", label));
    const steps = confidence.map((label) => option("radio", "confidence", label));
    this.reasons = options(text("reasons"), ...boxes, other, this.ownWords);
    this.scale = options(text("confidence"), ...steps);
    this.scale.className = "scale";
    this.fieldsets = [reasons.length && this.reasons, confidence.length && this.scale];
  }

  get values() {
    const reasons = ticked(this.reasons, "reason");
    if (this.other.checked) {
      reasons.push([text("other"), this.ownWords.value.trim()].filter(Boolean).join(": "));
    }
    return { confidence: ticked(this.scale, "confidence")[0], reason: reasons.join("; ") };
  }

  /** Moves to what is still unanswered, and asks for it. An empty choice needs no reason. */
  askForMissing(choice) {
    const { confidence, reason } = this.values;
    const lacksReason = settings.reasons.length && choice.length && !reason;
    if (!lacksReason && (confidence || !settings.confidence.length)) return "";
    (lacksReason ? this.reasons : this.scale).querySelector("input").focus();
    return text(lacksReason ? "reasons_missing" : "confidence_missing");
  }
}

function ticked(fieldset, name) {
  return [...fieldset.querySelectorAll(`[name=${name}]:checked`)].map((input) => input.value);
}
