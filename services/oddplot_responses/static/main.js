// The course of a visit. The server holds all progress: the page needs no cookie and no storage.

import { el } from "./dom.js";
import { largeEnoughWindow, showCompletion, showExit, showProblem, tellParent } from "./endings.js";
import { askConsent, askQuestions, giveInstructions, showInstructions } from "./introduction.js";
import { Refusal, arrive, respond, resume } from "./network.js";
import { settings, text } from "./settings.js";
import { TrialScreen } from "./trial.js";

const { visit } = settings;

async function takePart() {
  const resumed = await resumeVisit();
  let state = resumed ?? (await begin());
  if (!state) return showExit("no_consent");

  const isNew = !resumed?.completion;
  while (state.trial) {
    const { number, total } = state.trial;
    tellParent({ type: "progress", number, total });
    await largeEnoughWindow({ mayLeave: false });
    state = await runTrial(state);
  }
  showCompletion(state.completion, { isNew });
}

/** Where this person left off; null if they have not begun. */
async function resumeVisit() {
  const { identity } = visit;
  if (visit.made_up_id) keepInAddress({ id: identity.external_id });
  const { state, signature } = await resume(identity);
  if (signature) {
    Object.assign(identity, { signature, prolific_token: null });
    keepInAddress({ signature, prolific_token: null });
  }
  return state;
}

/** The first state; null if they decline. Only the arrival at the end stores anything. */
async function begin() {
  await largeEnoughWindow({ mayLeave: true });
  if (settings.consent && !(await askConsent())) return null;
  const answers = settings.questions.length ? await askQuestions() : {};
  await giveInstructions();
  const { identity, parameters } = visit;
  return arrive({ ...identity, parameters, answers, consent_version: settings.consent?.version });
}

async function runTrial({ trial, token }) {
  const screen = new TrialScreen(trial);
  const answer = await screen.ask();
  try {
    const state = await respond(trial, { ...answer, token });
    if (state.feedback) await screen.showFeedback(state.feedback);
    return state;
  } catch (error) {
    // Another tab answered first, and its answer stands.
    if (error.kind === "already-answered") return resumeVisit();
    throw error;
  }
}

function keepInAddress(parameters) {
  const address = new URL(window.location);
  for (const [name, value] of Object.entries(parameters)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  window.history.replaceState(null, "", address);
}

function explain(error) {
  switch (error.field === "external_id" ? "not-admitted" : error.kind) {
    case "study-full":
    case "study-closed":
      return showExit("study_full");
    case "study-not-open":
    case "study-paused":
      return showProblem("not_open", { mayPass: true });
    case "already-took-part":
      return showProblem("already_took_part");
    case "not-admitted":
    case "link-expired":
    case "not-found":
      return showProblem("bad_link");
    default:
      showProblem("error", { mayPass: true });
      if (!(error instanceof Refusal)) throw error;
  }
}

// A page brought back by Back or Forward may show a trial that has since been answered.
window.addEventListener("pageshow", (event) => event.persisted && window.location.reload());

// The second half of a double click would land on the next screen's button.
const ignoreRepeat = (event) => {
  if (event.detail > 1 && event.target.matches("button")) event.stopPropagation();
};
window.addEventListener("click", ignoreRepeat, { capture: true });

if (visit.problem) showProblem(visit.problem);
else if (visit.look_only) showInstructions(el("p", { className: "banner" }, text("accept_first")));
else takePart().catch(explain);
