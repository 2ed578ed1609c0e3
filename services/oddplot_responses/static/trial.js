// The screen for one lineup.

import { clockFromPaint } from "./clock.js";
import { button, el, heading, next, show, submitted } from "./dom.js";
import { lineupView, markAnswer } from "./lineup.js";
import { Magnifier } from "./magnifier.js";
import { decodedImage } from "./network.js";
import { Picker } from "./picker.js";
import { Ratings } from "./ratings.js";
import { text } from "./settings.js";

export class TrialScreen {
  constructor(trial) {
    this.trial = trial;
    const waiting = el("p", { className: "waiting" }, text("loading"));
    this.stage = el("div", { className: "stage" }, waiting);
    this.controls = el("div", { className: "controls" });
    this.form = el("form", { className: "trial" }, header(trial), this.stage, this.controls);
    this.form.style.setProperty("--ratio", trial.width / trial.height);
  }

  /** The answer, with its timings. There is nothing to answer with until the image shows. */
  async ask() {
    show(this.form);
    const requested = performance.now();
    const image = await decodedImage(this.trial.image_url);
    this.view = lineupView(this.trial, image);

    const pickTimes = [];
    const status = el("p", { className: "status" });
    status.setAttribute("role", "status");
    const picker = new Picker(this.trial, () => {
      pickTimes.push(clock.elapsed());
      const panels = picker.choice.join(", ");
      status.textContent = panels && text("picked", { panels });
      status.classList.remove("missing");
    });
    const ratings = new Ratings();
    const magnifier = new Magnifier(this.form, this.stage, this.view);
    const submit = button(text("submit"), { type: "submit", disabled: true });
    const rule = el("div", { className: "rule" }, picker.rule, picker.noneOption);
    this.stage.replaceChildren(this.view);
    this.controls.append(
      el("div", { className: "asks" }, rule, picker.pad, ratings.fieldsets),
      el("div", { className: "send" }, magnifier.button, status, submit),
      el("p", { className: "keys" }, text("keyboard")),
    );

    const clock = await clockFromPaint();
    picker.open(this.view);
    submit.disabled = false;
    this.form.addEventListener("keydown", (event) => picker.onKey(event));
    await submitted(this.form, () => {
      magnifier.set(false);
      const missing = picker.isComplete ? ratings.askForMissing(picker.choice) : picker.rule;
      if (missing) status.textContent = missing;
      status.classList.toggle("missing", Boolean(missing));
      if (missing) status.scrollIntoView({ block: "nearest" });
      return !missing;
    });

    for (const control of this.form.elements) control.disabled = true;
    this.choice = picker.choice;
    return {
      choice: this.choice,
      ...ratings.values,
      ...clock.stop(),
      ...magnifier.stop(),
      first_pick_ms: pickTimes[0],
      last_pick_ms: pickTimes[pickTimes.length - 1],
      load_ms: Math.round(clock.start - requested),
      display_width: image.clientWidth,
      display_height: image.clientHeight,
      window_width: window.innerWidth,
      window_height: window.innerHeight,
      pixel_ratio: window.devicePixelRatio,
    };
  }

  async showFeedback({ answer }) {
    markAnswer(this.view, this.trial, answer);
    // By the rule of the pass mark.
    const found = this.choice.filter((panel) => answer.includes(panel)).length;
    const isRight = found > 0 && 2 * found >= this.choice.length;
    const verdict = el(
      "p",
      { className: "feedback", id: "feedback" },
      isRight && el("strong", {}, text("right"), " "),
      text("answer", { panels: answer.join(", ") }),
    );
    const onward = button(text("next"));
    onward.setAttribute("aria-describedby", verdict.id);
    this.controls.replaceChildren(verdict, onward);
    onward.focus();
    await next(onward, "click");
  }
}

function header({ question, number, total }) {
  const bar = el("progress", { max: total, value: number - 1 });
  const progress = el("label", { className: "progress" }, text("progress", { number, total }), bar);
  return el("div", { className: "top" }, heading(question), progress);
}
