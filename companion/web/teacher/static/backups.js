// Downloading a backup, and restoring one or a kept copy after saying what that would lose.

import { $, make } from "/shared/elements.js";
import { word } from "/shared/words.js";
import { withCard } from "./card.js";
import { fetchBackup, post } from "./link.js";
import { fill, hasChanged, isSure } from "./parts.js";

// The link stays, since a browser may block a download that comes so long after the press.
export async function downloadBackup() {
  forgetBackup();
  const file = await withCard("backup", fetchBackup());
  Object.assign($("backup-file"), { href: URL.createObjectURL(file), download: file.name, text: file.name, hidden: false }).click();
}

export function forgetBackup() {
  URL.revokeObjectURL($("backup-file").href);
  $("backup-file").hidden = true;
}

export function showKept(copies) {
  $("undo").hidden = !copies.length;
  if (hasChanged("kept", copies)) fill($("undo").elements.kept, copies);
}

function lossesTable({ lost, held }) {
  const heading = (name, scope) => make("th", { scope }, word(`losses.${name}`));
  const row = (kind) =>
    make("tr", {}, heading(kind, "row"), make("td", { className: lost[kind] ? "lost" : "" }, lost[kind]), make("td", {}, held[kind]));
  const head = make("tr", {}, make("td"), heading("lost", "col"), heading("held", "col"));
  return make("table", {}, make("thead", {}, head), make("tbody", {}, ...Object.keys(lost).map(row)));
}

// `job` is "restore" or "undo", and `file` names an upload or a kept copy. Gives whether it was done.
export async function restore(job, file, isMidGame, approved) {
  const details = [lossesTable(await post("preview", file))];
  if (isMidGame) details.push(make("p", { className: "warning" }, word("restore-game")));
  if (!(await isSure(`${job}-ask`, "restore-text", job, ...details))) {
    post("discard", file).catch(() => {});
    return false;
  }
  await withCard(job, post("restore", file), approved);
  return true;
}
