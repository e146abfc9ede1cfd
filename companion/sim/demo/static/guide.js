// The story of a staged dispute, in place of the hint.

import { $ } from "/shared/elements.js";

export function showGuide(guide, send) {
  $("guide").hidden = !guide;
  $("hint").hidden = Boolean(guide);
  if (!guide || $("story").textContent === guide.story) return;
  $("story").textContent = guide.story;
  $("go-on").textContent = guide.button;
  $("go-on").onclick = () => send({ do: "go-on" });
  Object.assign($("told"), { value: guide.step, max: guide.steps });
  $("guide").classList.toggle("ended", guide.step === guide.steps);
}
