// The sections of a seat's page: lists to tick, and lists that show what is held.

import { word } from "/shared/words.js";
import { art, make, say } from "/shared/elements.js";

const words = (item) => [make("span", { className: "name" }, item.name), make("small", {}, item.note)];

class List {
  constructor(section, number) {
    this.section = section;
    this.heading = make("h2", { id: `list-${number}`, tabIndex: -1 }, section.title);
    this.head = make("div", { className: "head" }, this.heading);
    this.note = make("p", { className: "note", ariaLive: "polite" }, section.note);
    this.tiles = make("ul", { className: "tiles" });
    this.node = make("section", { className: "list" }, this.head, this.note, this.tiles);
    this.node.setAttribute("aria-labelledby", this.heading.id);
  }

  update(section) {
    say(this.note, section.note);
  }
}

export class ToTick extends List {
  constructor(section, number, ticked, changed) {
    super(section, number);
    this.boxes = section.items.map(({ id }) => make("input", { type: "checkbox", checked: ticked.includes(id) }));
    this.pips = Array.from({ length: section.toTick }, () => make("i"));
    this.count = make("output");
    this.full = make("p", { className: "full", role: "alert" });
    this.head.append(this.count, make("span", { className: "pips", ariaHidden: "true" }, ...this.pips), this.full);
    this.tiles.append(
      ...section.items.map((item, n) =>
        make("li", {}, make("label", {}, this.boxes[n], make("span", { className: "tile" }, art(item.picture), ...words(item)))),
      ),
    );
    this.tiles.onchange = ({ target }) => {
      const tooMany = this.missing < 0;
      if (tooMany) target.checked = false;
      say(this.full, tooMany ? word("full", { count: section.toTick }) : "");
      this.tally();
      changed();
    };
    this.tally();
  }

  get ticked() {
    return this.section.items.filter((_, n) => this.boxes[n].checked);
  }

  get missing() {
    return this.section.toTick - this.ticked.length;
  }

  tally() {
    const ticked = this.ticked;
    say(this.count, word("tally", { count: ticked.length, total: this.section.toTick }));
    this.pips.forEach((pip, n) => pip.replaceChildren(...(ticked[n] ? [art(ticked[n].picture)] : [])));
    this.node.classList.toggle("done", this.missing === 0);
  }
}

export class ToRead extends List {
  constructor(section, number) {
    super(section, number);
    const tile = (item) => make("li", { className: "tile" }, art(item.picture), ...words(item), make("b", { className: "got" }));
    this.tiles.append(...section.items.map(tile));
    this.tiles.classList.add("kept");
  }

  update(section) {
    super.update(section);
    section.items.forEach((item, n) => {
      const tile = this.tiles.children[n];
      tile.classList.toggle("marked", item.marked);
      say(tile.querySelector("small"), item.note);
      say(tile.querySelector(".got"), item.marked ? word("got") : "");
    });
  }
}
