// What the server wrote into the page: the study's wording, and what the link says of this person.

export const settings = JSON.parse(document.getElementById("settings").textContent);

export function text(name, values = {}) {
  return settings.texts[name].replace(/\{(\w+)\}/g, (blank, key) => values[key] ?? blank);
}
