// Asks how the game stands, over and over, and shows it. It sends nothing, and knows no game.

import { $, say } from "/shared/elements.js";
import { follow, word } from "/shared/words.js";
import { ask, showBoard, showPieces, showSeats } from "./parts.js";
import { Timeline } from "./timeline.js";

const POLL_MS = 400;
const timeline = new Timeline();
let live = null;

function showNow() {
  say($("title"), live.title);
  say($("headline"), live.headline);
  say($("sealed"), live.note);
  $("standings").hidden = !live.standings;
  $("oled").src = live.oled.image;
  $("oled").alt = live.oled.alt;
  showSeats($("seats"), live.seats);
  showBoard(live.board);
  if (!$("now").hidden) showPieces(live.pieces);
}

async function turnTo(past) {
  if (past) past = await timeline.load();
  else timeline.close();
  $("now").hidden = past;
  $("past").hidden = !past;
  $("show-now").ariaPressed = !past;
  $("show-past").ariaPressed = past;
  if (past) await timeline.show();
  else showNow();
}

async function poll() {
  try {
    const [was, next] = [live, document.hidden && live ? live : await ask("live")];
    $("trouble").hidden = true;
    if (JSON.stringify(next) !== JSON.stringify(was)) {
      live = next;
      follow(live.language);
      showNow();
      $("show-past").disabled = !live.open;
      await turnTo(live.open && (!$("past").hidden || (!was && location.hash === "#moves")));
    }
  } catch (error) {
    trouble(error);
  }
  setTimeout(poll, POLL_MS);
}

function trouble(error) {
  say($("trouble"), error instanceof TypeError ? word("lost") : error.message);
  $("trouble").hidden = false;
}

$("show-now").onclick = () => turnTo(false);
$("show-past").onclick = () => turnTo(true);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  trouble(event.reason);
});
poll();
