// The fields in which names are typed. Each is made once and then updated, so that typing is never disturbed.

import { keep, recall } from "/shared/drafts.js";
import { art, artAt, make, say } from "/shared/elements.js";
import { TOKEN } from "/shared/link.js";
import { word } from "/shared/words.js";

const LABEL = "1F3F7";

export const unsavedNames = () => [...document.querySelectorAll(".unsaved input")].map(({ value }) => value).filter(Boolean);

// What was typed stays until the companion has it, even across a reload. If no answer comes, it is sent again.
function field(id, className, picture, controls, save) {
  const [image, warning] = [art(picture), make("p", { className: "warning" })];
  const node = make("div", { className: `field ${className}` }, image, ...controls, warning);
  const draftName = `${TOKEN} ${id}`;
  let refusal = null;
  let isDue = false; // to be sent when the companion next answers
  let edits = 0;

  function setDraft(values) {
    keep(draftName, values);
    node.classList.toggle("unsaved", values !== null);
    node.classList.toggle("saved", values === null);
  }
  async function send() {
    const sent = edits;
    isDue = false;
    try {
      await save();
      refusal = null;
      if (sent === edits) setDraft(null);
    } catch (trouble) {
      isDue = sent === edits && [0, 503].includes(trouble.status);
      refusal = isDue ? word("waiting") : trouble.message;
      say(warning, refusal);
    }
  }
  function update(code, warned, fill) {
    if (image.getAttribute("src") !== artAt(code)) image.src = artAt(code);
    say(warning, refusal ?? warned ?? "");
    if (isDue) send();
    if (!node.classList.contains("unsaved")) fill();
  }

  node.addEventListener("input", () => {
    edits += 1;
    isDue = false;
    setDraft(controls.map(({ value }) => value));
  });
  node.addEventListener("change", send);
  const draft = recall(draftName);
  if (draft) {
    controls.forEach((control, at) => (control.value = draft[at]));
    setDraft(draft);
    isDue = true;
  }
  return { node, update };
}

const textBox = (ariaLabel) => make("input", { type: "text", dir: "auto", autocomplete: "off", enterKeyHint: "done", ariaLabel });

function set(control, value) {
  if (control.value !== value) control.value = value;
}

export function labelField(box, name) {
  const input = Object.assign(textBox(word("label")), { placeholder: word("label-hint") });
  const save = () => name({ box: box.id, kind: null, name: input.value, picture: "" });
  const { node, update } = field(box.id, "label", LABEL, [input], save);
  return { node, show: (now) => update(LABEL, now.warning, () => set(input, now.label)) };
}

export function kindField(box, kind, number, name) {
  const suggestions = box.suggestions[kind.deck];
  const input = textBox(word("name", { number }));
  const pictures = make("select", { ariaLabel: word("picture", { number }) }, new Option(word("no-picture"), ""));
  pictures.append(...suggestions.map(([suggested, picture]) => new Option(suggested, picture)));
  const id = `${box.id} ${kind.deck} ${kind.id}`;
  const pickedName = `${TOKEN} ${id} picked`;
  const folded = (text) => text.trim().toLowerCase();
  let picked = recall(pickedName); // the picture that its owner chose, as against one that came with a name
  let stored = kind;
  // A picture that came with a name stays while that name is part of the new one: "Tiger", then "Bengal tiger".
  input.addEventListener("input", () => {
    if (picked && picked === pictures.value) return;
    const typed = folded(input.value);
    const known = suggestions.findIndex(([suggested]) => folded(suggested) === typed);
    const kept = suggestions.findIndex(([suggested, picture]) => picture === stored.picture && typed.includes(folded(suggested)));
    pictures.selectedIndex = (known >= 0 ? known : kept) + 1;
  });
  pictures.addEventListener("input", () => {
    picked = pictures.value;
    keep(pickedName, picked);
    if (picked && !input.value.trim()) input.value = pictures.selectedOptions[0].text;
  });
  const save = () => name({ box: box.id, kind: kind.id, name: input.value, picture: pictures.value });
  const { node, update } = field(id, "", kind.art, [input, pictures], save);
  function show(now) {
    input.placeholder = now.name ? "" : now.shown;
    update(now.art, now.warning, () => {
      stored = now;
      if (!suggestions.some(([suggested, picture]) => picture === now.picture && folded(now.name).includes(folded(suggested)))) {
        picked = now.picture; // no name brought it
      }
      set(input, now.name);
      const same = suggestions.findIndex(([suggested, picture]) => suggested === now.name && picture === now.picture);
      if (same >= 0) pictures.selectedIndex = same + 1;
      else set(pictures, now.picture);
    });
  }
  return { node, show };
}
