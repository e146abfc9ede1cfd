// The next group and the lesson. What the teacher has typed stays, even across a reload, until it is saved.

import { keep, recall } from "/shared/drafts.js";
import { $ } from "/shared/elements.js";
import { word } from "/shared/words.js";
import { fill, hasChanged } from "./parts.js";

const FORMS = [$("group"), $("lesson")];
let typed = recall("typed") ?? {}; // by field name

const fieldsOf = (form) => [...form.elements].filter((field) => field.name);
const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);

function languageName(code) {
  try {
    return new Intl.DisplayNames([code], { type: "language" }).of(code);
  } catch {
    return code;
  }
}

export function showSettings({ lesson, boxes, languages, longest }) {
  const { minutes, box, language } = $("lesson").elements;
  minutes.max = longest.minutes;
  for (const field of document.querySelectorAll("[name=group]")) field.maxLength = longest.group;
  if (hasChanged("choices", [boxes, languages])) {
    fill(box, [{ id: "", name: word("any-box") }, ...boxes]);
    fill(language, [{ id: "", name: word("own-language") }, ...languages.map((id) => ({ id, name: languageName(id) }))]);
  }
  for (const form of FORMS) {
    let isUnsaved = false;
    for (const field of fieldsOf(form)) {
      const stored = field.type === "checkbox" ? lesson[field.name] : String(lesson[field.name]);
      let value = typed[field.name] ?? stored;
      if (field.options && ![...field.options].some((option) => option.value === value)) value = ""; // a box that has gone
      if (valueOf(field) !== value) field[field.type === "checkbox" ? "checked" : "value"] = value;
      isUnsaved ||= field.name in typed && typed[field.name] !== stored;
    }
    form.querySelector(".unsaved").hidden = !isUnsaved;
  }
}

// Runs `send`, then lets the form follow the companion again, except where it has been edited meanwhile.
export async function saving(form, send) {
  const sent = fieldsOf(form).map((field) => [field.name, valueOf(field)]);
  await send();
  for (const [name, value] of sent) if (typed[name] === value) delete typed[name];
  keep("typed", typed);
  form.querySelector(".unsaved").hidden = true;
}

export function forgetTyped() {
  typed = {};
  keep("typed", null);
}

for (const form of FORMS) {
  form.addEventListener("input", ({ target }) => {
    typed[target.name] = valueOf(target);
    keep("typed", typed);
    form.querySelector(".note").textContent = "";
  });
}
