// Steps through an open record.

import { $, make, say } from "/shared/elements.js";
import { word } from "/shared/words.js";
import { ask, showPieces, showSeats } from "./parts.js";
import { showCardRows } from "./card-rows.js";

export class Timeline {
  #record = null;
  #at = 0;

  constructor() {
    $("earlier").onclick = () => this.#step(-1);
    $("later").onclick = () => this.#step(1);
    $("slider").oninput = () => this.show(Number($("slider").value));
    addEventListener("keydown", ({ key, target }) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (by && this.#record && target !== $("slider")) this.#step(by);
    });
  }

  // Someone who is looking at the last move follows the game; anyone else keeps their place.
  async load() {
    const [was, record] = [this.#record, await ask("timeline")];
    const last = record.moments.length - 1;
    if (was?.number !== record.number || this.#at >= was.moments.length - 1) this.#at = last;
    this.#record = record;
    $("slider").max = last;
    say($("caveat"), record.caveat);
    $("moments").replaceChildren(...record.moments.map((moment, at) => make("li", {}, this.#row(moment, at))));
    return last >= 0;
  }

  close() {
    this.#record = null;
    for (const id of ["moment", "moments", "card-rows"]) $(id).replaceChildren();
    $("card-rows").hidden = true;
  }

  async show(at = this.#at) {
    const record = this.#record;
    this.#at = $("slider").value = at;
    $("earlier").disabled = at === 0;
    $("later").disabled = at === record.moments.length - 1;
    this.#explain(record.moments[at]);
    this.#mark(at);
    const picture = await ask(`timeline/${at}`);
    if (this.#at !== at || this.#record !== record) return; // overtaken by a later click
    showPieces(picture.pieces);
    showSeats($("past-seats"), showCardRows(picture) ? [] : picture.seats);
  }

  #row({ kind, undone, text }, at) {
    const properties = { className: `${kind}${undone ? " undone" : ""}`, onclick: () => this.show(at) };
    return make("button", properties, make("small", {}, at + 1), make("span", {}, text));
  }

  #explain({ kind, undone, text, evidence, rules }) {
    $("moment").className = kind;
    $("moment").replaceChildren(
      make("h2", {}, text, ...(undone ? [make("mark", {}, word("undone"))] : [])),
      ...(evidence ? [make("p", {}, make("b", {}, word("sensed")), evidence)] : []),
      ...rules.map(({ id, text, whose }) => make("p", {}, make("b", {}, id), text, ...(whose ? [make("mark", {}, whose)] : []))),
    );
  }

  #mark(at) {
    const [list, rows] = [$("moments"), $("moments").querySelectorAll("button")];
    rows.forEach((row, index) => (row.ariaCurrent = index === at));
    list.scrollTop = rows[at].offsetTop - (list.clientHeight - rows[at].offsetHeight) / 2;
  }

  #step(by) {
    const { moments } = this.#record;
    let at = this.#at + by;
    while ($("disputes").checked && moments[at]?.kind === "move") at += by;
    if (moments[at]) this.show(at);
  }
}
