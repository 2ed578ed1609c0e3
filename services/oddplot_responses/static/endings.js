// The screens that a visit ends on, and the way back to the platform.

import { button, el, next, prose, show } from "./dom.js";
import { actions, sheet } from "./introduction.js";
import { settings, text } from "./settings.js";

const RETURN_AFTER_MS = 3000;
const isFramed = window.parent !== window;

/** Tells the page that frames this one, if the study allows its origin. */
export function tellParent(message) {
  if (!isFramed) return;
  for (const origin of settings.origins) {
    window.parent.postMessage({ source: "oddplot", ...message }, origin);
  }
}

export function showProblem(name, { mayPass = false } = {}) {
  const again = button(text("try_again"), { onclick: () => window.location.reload() });
  show(sheet(settings.title, el("p", {}, text(name)), mayPass && actions(again)));
}

/** For someone who leaves before beginning. */
export function showExit(outcome) {
  const exit = settings.visit.exits[outcome];
  showEnding(exit, returnLink(exit));
  tellParent({ type: "completion", outcome, code: exit.code });
}

/** Someone who has only just finished, and has nothing more to read, is sent back unasked. */
export function showCompletion(completion, { isNew }) {
  const { outcome, code } = completion;
  const isComplete = outcome === "completed";
  const form = isComplete && settings.visit.form;
  const leave = form ? mturkButton(form, completion) : returnLink(completion);
  const debrief = isComplete && settings.debrief_html && prose(settings.debrief_html);
  showEnding(completion, leave, debrief);
  tellParent({ type: "completion", outcome, code });
  // A frame may not steer the page around it without a click.
  if (isNew && isComplete && leave && !debrief && (form || !isFramed)) {
    const timer = setTimeout(() => leave.click(), RETURN_AFTER_MS);
    leave.addEventListener("click", () => clearTimeout(timer));
  }
}

/** Waits until the window is large enough. Only someone who has not begun is offered a way out. */
export async function largeEnoughWindow({ mayLeave }) {
  const { width, height } = settings.min_window;
  const isSmall = () => window.innerWidth < width || window.innerHeight < height;
  if (!isSmall()) return;
  const exit = mayLeave ? settings.visit.exits.small_screen : { outcome: "small_screen" };
  showEnding(exit, returnLink(exit));
  while (isSmall()) await next(window, "resize");
}

function showEnding({ outcome, code }, leave, debrief) {
  const words = el("p", {}, text(outcome, settings.min_window));
  const shownCode = code && el("p", { className: "code" }, text("code"), el("strong", {}, code));
  show(sheet(settings.title, words, debrief, shownCode, leave && actions(leave)));
}

function returnLink({ redirect_url: href }) {
  return href && el("a", { className: "primary", href, target: "_top" }, text("leave"));
}

function mturkButton({ action, assignmentId }, { outcome, code }) {
  const fields = Object.entries({ assignmentId, outcome, code }).map(([name, value]) =>
    el("input", { type: "hidden", name, value }),
  );
  const form = el("form", { method: "post", action }, fields);
  document.body.append(form);
  return button(text("leave"), { onclick: () => form.submit() });
}
