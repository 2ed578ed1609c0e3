// Building and showing screens. Children are added as text or nodes, never parsed as HTML.

export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** Markdown that the server has rendered. Its links open beside the study. */
export function prose(html) {
  const node = el("div", { className: "prose", innerHTML: html });
  for (const link of node.querySelectorAll("a")) link.target = "_blank";
  return node;
}

export function heading(words) {
  return el("h1", { tabIndex: -1 }, words);
}

export function button(words, properties = {}) {
  return el("button", { type: "button", className: "primary", ...properties }, words);
}

export function option(type, name, value, properties = {}) {
  const input = el("input", { type, name, value, ...properties });
  return el("label", { className: "option" }, input, value);
}

export function options(legend, ...children) {
  const list = el("div", { className: "options" }, ...children);
  return el("fieldset", {}, el("legend", {}, legend), list);
}

export function show(screen) {
  document.querySelector("main").replaceChildren(screen);
  window.scrollTo(0, 0);
  screen.querySelector("h1")?.focus({ preventScroll: true });
}

export function next(target, event) {
  return new Promise((resolve) => target.addEventListener(event, resolve, { once: true }));
}

/** Resolves once the form is submitted and `isComplete` accepts it. */
export function submitted(form, isComplete = () => true) {
  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (isComplete()) resolve();
    });
  });
}
