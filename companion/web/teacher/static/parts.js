// Everything is set as text, never as markup.

import { $ } from "/shared/elements.js";
import { word } from "/shared/words.js";

const shown = new Map();

// So that looking again disturbs neither the focus nor what is being typed.
export function hasChanged(name, value) {
  const was = shown.get(name);
  shown.set(name, JSON.stringify(value));
  return was !== shown.get(name);
}

export const forget = () => shown.clear();

export function fill(select, choices, chosen) {
  select.replaceChildren(...choices.map(({ id, name }) => new Option(name, id, false, id === chosen)));
}

export function isSure(question, text, yes, ...details) {
  $("details").replaceChildren(...details);
  [$("sure").textContent, $("for-good").textContent, $("yes").textContent] = [question, text, yes].map((id) => word(id));
  $("confirm").returnValue = "no";
  $("confirm").showModal();
  return new Promise((answer) => ($("confirm").onclose = () => answer($("confirm").returnValue === "yes")));
}
