// Tells the teacher what to do while a request waits for her card.

import { $ } from "/shared/elements.js";
import { word } from "/shared/words.js";
import { look, post } from "./link.js";

const LOOK_MS = 300;

// Gives what `asked` gives. The number is shown only once the companion says that this tab's request is the one waiting.
export async function withCard(job, asked, approved = () => {}) {
  const dialog = $("approving");
  let [isOver, wasShown] = [false, false];
  async function watch() {
    const { number } = await look("waiting").catch(() => ({}));
    if (isOver) return;
    if (number && !wasShown) {
      wasShown = true;
      [$("job").textContent, $("number").textContent] = [word(`oled.${job}`), number];
      dialog.onclose = () => post("cancel").catch(() => {});
      dialog.showModal();
    } else if (number === null && wasShown) {
      close();
      return approved();
    }
    setTimeout(watch, LOOK_MS);
  }
  function close() {
    dialog.onclose = null;
    dialog.close();
  }
  watch();
  try {
    return await asked;
  } finally {
    isOver = true;
    if (wasShown) close();
  }
}
