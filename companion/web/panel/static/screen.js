// Draws a screen and the labels of its buttons, and reads it aloud.

import { $, make, say } from "/shared/elements.js";
import { word } from "/shared/words.js";

export const BUTTONS = ["prev", "next", "back", "ok"];
let shown = "";
let spoken = "";

// The markup is the server's own drawing, in which any text has been escaped.
function drawing(markup, [width, height]) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", [-width / 2, -height / 2, width, height].join(" "));
  svg.classList.toggle("large", height > 100);
  return Object.assign(svg, { innerHTML: markup, ariaHidden: true });
}

function part({ text, svg, size, answer, code, url }) {
  if (text !== undefined) return make("p", {}, text);
  if (svg) return drawing(svg, size);
  if (code) return make(url ? "a" : "span", url ? { href: url, target: "_blank" } : {}, make("img", { src: code, alt: word("open") }));
  const choice = (label, isPicked) => make("span", { className: isPicked ? "picked" : "" }, label);
  return make("div", { className: "answers" }, choice(`◀ ${word("no")}`, answer === false), choice(`${word("yes")} ▶`, answer === true));
}

export function draw(screen) {
  if (shown === (shown = JSON.stringify(screen))) return;
  const { seat, title, parts, keys } = screen;
  $("heading").replaceChildren(...(seat ? [drawing(seat.mark, [20, 20]), word("addressed", { name: seat.name, title })] : [title]));
  $("parts").replaceChildren(...parts.map(part));
  $("parts").classList.toggle("crowded", parts.filter((each) => each.svg).length > 2);
  $("screen").className = screen.private ? "private" : screen.bright ? "bright" : "";
  $("screen").dataset.picked = screen.picked ?? "";
  say($("note"), screen.note ?? "");
  $("ok").classList.toggle("go", screen.ok_is_next);
  for (const button of BUTTONS) {
    say($(button).lastChild, keys[button] ?? "");
    $(button).classList.toggle("idle", !keys[button]);
  }
}

// A prompt that a timer brought waits for the one before, and any other cuts it off.
export function speak(text, isTimed) {
  if (spoken === (spoken = text) || !window.speechSynthesis) return;
  if (!isTimed || !text || speechSynthesis.pending) speechSynthesis.cancel();
  if (text) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: document.documentElement.lang, rate: 0.9 }));
}
