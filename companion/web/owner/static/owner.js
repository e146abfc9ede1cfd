// Shows the boxes, and whatever the little screen is asking for. Names are only ever set as text.

import { showConnection, showFailure } from "/shared/banner.js";
import { $, art, artAt, ignoreDoubleTaps, make, say } from "/shared/elements.js";
import { linkTo } from "/shared/link.js";
import { follow, word } from "/shared/words.js";
import { labelField, kindField, unsavedNames } from "./fields.js";

const { look, post } = linkTo("box");

const LOOK_EVERY_MS = 400;
const CARD = "1F4E6";
const PLAIN = { unnamed: word("unnamed"), "no-more": word("no-more") }; // the little screen's words for these mention its arrows
const ACTIONS = {
  learn: { label: word("learn") },
  replace: { label: word("replace") },
  piles: { label: word("piles") },
  copy: { label: word("copy") },
  relearn: { label: word("relearn"), sure: word("relearn-sure"), because: word("relearn-because") },
  remove: { label: word("remove"), sure: word("remove-sure"), because: word("remove-because") },
};

let heard = 0;
const sending = new Set(); // the choices that have no answer yet

function showOnly(id) {
  for (const part of ["offer", "refused", "content"]) $(part).hidden = part !== id;
}

function complain(trouble, showInBanner) {
  if (!trouble.shutOut) return showInBanner(trouble.message);
  const names = unsavedNames().join(", ");
  showFailure("");
  say($("refusal"), trouble.message);
  say($("never-saved"), names && word("never-saved", { names }));
  $("confirm").close();
  showOnly("refused");
}

async function send(what, body) {
  if (sending.has(body.choice)) return;
  sending.add(body.choice);
  try {
    show(await post(what, body));
    showFailure("");
  } catch (trouble) {
    complain(trouble, showFailure);
  }
  sending.delete(body.choice);
}

const name = (body) => post("name", body).then(show);

function isSure({ sure, because }, box) {
  say($("sure"), sure);
  say($("for-good"), `${word("box", box)}. ${because}`);
  $("confirm").returnValue = "";
  $("confirm").showModal();
  return new Promise((resolve) => ($("confirm").onclose = () => resolve($("confirm").returnValue === "yes")));
}

const chooser = (choice, className, ...children) =>
  make("button", { className, onclick: () => send("choose", { choice }) }, ...children);

// Buttons are made afresh only when they differ, or one could vanish under a finger.
function refill(node, from, makeAll) {
  const stamp = JSON.stringify(from);
  if (node.stamp !== stamp) {
    node.replaceChildren(...makeAll());
    node.scrollTop = 0;
  }
  node.stamp = stamp;
}

// Keeps each item's node in place for as long as the item lasts, and with it the focus.
function keep(parent, items, makeOne) {
  const before = parent.kept ?? new Map();
  parent.kept = new Map(items.map((item, at) => [item.id, before.get(item.id) ?? makeOne(item, at)]));
  for (const [id, { node }] of before) if (!parent.kept.has(id)) node.remove();
  items.forEach((item, at) => {
    const { node, show } = parent.kept.get(item.id);
    if (parent.children[at] !== node) parent.insertBefore(node, parent.children[at] ?? null);
    show(item);
  });
}

const learnt = ({ done, total }) => word(total === null ? "so-far" : "learnt", { done, total });

function actionButton(choice, box) {
  const verb = choice.split(":")[0];
  const action = ACTIONS[verb];
  if (!action || (verb === "relearn" && !box.done)) return [];
  const onclick = async () => (!action.sure || (await isSure(action, box))) && send("choose", { choice });
  const begun = verb === "learn" && box.done;
  return make("button", { className: begun ? "go" : "", onclick }, begun ? word("go-on") : action.label);
}

function boxCard(first) {
  const [image, game, title, count] = [art(first.picture), make("p", { className: "over" }), make("h2"), make("p")];
  const [actions, names] = [make("div", { className: "row" }), make("div", { className: "names" })];
  const label = first.label === null ? null : labelField(first, name);
  const head = make("div", { className: "head" }, image, make("div", {}, game, title, count));
  const node = make("section", { className: "card box" }, head, actions, ...(label ? [label.node] : []), names);
  function show(box) {
    if (image.getAttribute("src") !== artAt(box.picture)) image.src = artAt(box.picture);
    say(game, box.game);
    say(title, box.name);
    say(count, learnt(box));
    refill(actions, [box.actions, box.name, box.done > 0], () => box.actions.flatMap((id) => actionButton(id, box)));
    label?.show(box);
    const kinds = box.kinds.map((kind) => ({ ...kind, id: `${kind.deck}:${kind.id}`, kind }));
    keep(names, kinds, ({ kind }, at) => kindField(box, kind, at + 1, name));
  }
  return { node, show };
}

// The name that a kind already has is a key and no tile, so that going on does not lose one that was just typed.
const isKept = ({ id, usual }) => usual && /^(name:|as-typed)/.test(id);
const isTile = (choice) => choice.shows && !(choice.id in PLAIN) && !isKept(choice);

function key(choice) {
  const { id, label, back, usual, shows } = choice;
  const text = isKept(choice) ? `✓ ${shows.text}` : PLAIN[id] ?? `${back ? "↩" : "✓"} ${label}`;
  return chooser(id, back || (shows && !usual) ? "" : "go", text);
}

const tile = ({ id, shows }) => chooser(id, "", art(shows.picture ?? CARD), shows.text);

function showStep(step, box) {
  const opening = $("step").hidden;
  $("step").hidden = false;
  say($("step-box"), word("box", box));
  say($("step-title"), step.title);
  say($("step-text"), step.text);
  const picture = artAt(step.picture ?? CARD);
  if ($("step-picture").getAttribute("src") !== picture) $("step-picture").src = picture;
  say($("notice"), step.notice ? `${step.notice.title}. ${step.notice.text}` : "");
  say($("learnt"), learnt(box));
  Object.assign($("progress"), { hidden: box.total === null, max: box.total || 1, value: box.done });
  const [tiles, keys] = [step.choices.filter(isTile), step.choices.filter((choice) => !isTile(choice))];
  refill($("tiles"), tiles, () => tiles.map(tile));
  refill($("keys"), keys, () => [
    ...keys.map(key),
    chooser("pause", "", box.done === box.total ? word("done") : word("pause")),
  ]);
  if (opening) scrollTo(0, 0);
}

function show(page) {
  if (page.heard < heard) return; // overtaken on its way here
  heard = page.heard;
  follow(page.language);
  showOnly(page.taken ? "content" : "offer");
  const { step, boxes, makeable } = page;
  $("as-panel").hidden = !page.panel;
  const learning = step && boxes.find((box) => box.id === step.box);
  if (learning) showStep(step, learning);
  else $("step").hidden = true;
  $("content").classList.toggle("learning", Boolean(learning));
  keep($("boxes"), learning ? [learning].filter((box) => box.label !== null) : boxes, boxCard);
  refill($("makeable"), makeable, () => makeable.map(({ choice, game }) => chooser(choice, "go", game)));
}

async function watch() {
  try {
    show(await look());
    showConnection("");
  } catch (trouble) {
    complain(trouble, showConnection);
    if (trouble.shutOut) return;
  }
  setTimeout(watch, LOOK_EVERY_MS);
}

$("take").onclick = () => send("take", {});
$("pair").onclick = () => post("panel", {}).then(() => location.assign("/panel/"), (trouble) => complain(trouble, showFailure));
ignoreDoubleTaps();
watch();
