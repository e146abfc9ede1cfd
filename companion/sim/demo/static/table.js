// Joins the page's parts, and runs the controls beside the table.

import { $, make, say } from "/shared/elements.js";
import { Board, element } from "./board.js";
import { Buzzer } from "/shared/buzzer.js";
import { Panel } from "./panel.js";
import { showGuide } from "./guide.js";
import { giveHands } from "./hands.js";
import { connect } from "./link.js";

const board = new Board();
const buzzer = new Buzzer();
const panel = new Panel((at) => send({ do: "pick", at }));
let shown = null;

function fixed(table) {
  shown = null;
  document.title = `${table.title} · Companion`;
  $("title").textContent = table.title;
  $("build").replaceChildren(...table.builds.map((build) => new Option(`Build: ${build}`, build)));
  $("players").replaceChildren(...table.players.map((count) => make("button", { value: count }, count)));
  const turning = table.loose ? ", Enter clicks, and T turns a card over" : ", and Enter clicks";
  $("table").ariaLabel = `The table. Arrow keys move about${turning}.`;
  buzzer.reset(table.tunes);
  board.lay(table);
}

function now(table) {
  $("trouble").hidden = true;
  board.show(table);
  panel.show(table.panel, table.link);
  buzzer.hear(table.sounds);
  $("oled").src = table.oled.image;
  say($("spoken"), table.oled.alt);
  say($("hint"), table.hint);
  const tip = table.panel?.rows ? "Try a false claim, or the wrong pile." : "Its menu can take a move back, or say why.";
  say($("tip"), board.loose ? "Drag any card anywhere to test it." : tip);
  showGuide(table.guide, send);
  document.body.classList.toggle("asking", table.public.question !== null);
  if (table.build !== shown?.build) {
    $("build").value = table.build;
    const wired = Object.keys(board.sites).filter((place) => place in table.readers);
    $("fault-at").replaceChildren(...wired.map((place) => new Option(board.sites[place].name, place)));
  }
  showSeats(table.seats);
  showShortcuts(table.shortcuts);
  // Someone on the keyboard is led to the next site that glows.
  if (!table.panel && table.lit.length && String(table.lit) !== String(shown?.lit) && document.querySelector(".site:focus-visible")) {
    board.sites[table.lit[0]].node.focus();
  }
  shown = table;
}

function showSeats(seats) {
  const buttons = $("seats").children;
  while (buttons.length > seats.length) $("seats").lastChild.remove();
  seats.forEach(({ seat, name, mark, simulated, moving, away }, index) => {
    if (!buttons[index]) {
      const made = $("seats").appendChild(make("button"));
      element("svg", { viewBox: "-10 -10 20 20", "aria-hidden": true }, made).innerHTML = mark;
      made.append(name, make("small"));
    }
    const button = buttons[index];
    say(button.lastChild, away?.toLowerCase() ?? (simulated ? "take over" : "you"));
    button.title = simulated ? "Simulated. Click to play this seat." : "Click to hand this seat to a simulated player.";
    button.classList.toggle("moving", moving);
    button.onclick = () => send({ do: "seat", seat, by: simulated ? "person" : "simulated" });
  });
}

// A button that stays is not made again, so that it keeps the keyboard's focus.
function showShortcuts(shortcuts) {
  const row = $("shortcuts");
  for (const button of [...row.children]) if (!(button.name in shortcuts)) button.remove();
  for (const [name, textContent] of Object.entries(shortcuts)) {
    if (row.children.namedItem(name)) continue;
    row.append(make("button", { name, textContent, onclick: () => send({ do: "shortcut", name }) }));
  }
  row.hidden = !row.children.length;
}

function trouble(text) {
  say($("trouble"), text);
  $("trouble").hidden = false;
}

function showSound() {
  $("sound").textContent = buzzer.on ? "Sound on" : "Sound off";
  $("sound").ariaPressed = buzzer.on;
}

const send = connect({ fixed, now, trouble });
giveHands($("table"), board, send);
for (const button of document.querySelectorAll("[data-button]")) {
  button.onclick = () => send({ do: "press", button: button.dataset.button });
}
$("record").href = `${location.pathname}/record/`;
$("moves").href = `${location.pathname}/record/#moves`;
$("build").onchange = () => send({ do: "build", build: $("build").value });
$("fault").onclick = () => send({ do: "fault", at: $("fault-at").value, kind: $("fault-kind").value });
$("new").onclick = () => $("new-game").showModal();
$("new-game").onsubmit = ({ submitter }) => {
  if (submitter.value) send({ do: "new", players: Number(submitter.value) });
};
$("sound").onclick = () => {
  buzzer.toggle();
  showSound();
};
showSound();
