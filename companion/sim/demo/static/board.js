// Draws what the server sends. It knows sites and pieces, and no game.

const MARGIN_MM = 12;
const MOVE_MS = 380;
const FLIGHT_MS = 420; // for each leg
const BETWEEN_FLIGHTS_MS = 130;
const PIPS = { 1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568" };
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const layer = (id) => document.getElementById(id);

export function element(tag, attributes = {}, parent = null) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  parent?.append(made);
  return made;
}

function frame({ middle: [x, y], size: [width, height] }, grow = 0) {
  const size = { width: width + 2 * grow, height: height + 2 * grow };
  return { x: x - size.width / 2, y: y - size.height / 2, ...size, rx: 8 };
}

export const pose = ([x, y], scale) => `translate(${x}px, ${y}px) scale(${scale})`;

function animate(node, frames, duration = MOVE_MS) {
  if (!calm.matches) node.animate(frames, { duration, easing: "ease-in-out" });
}

export class Board {
  sites = {};
  loose = true;
  pieces = new Map();
  dropped = null; // the site that a drag has just ended on: that piece needs no journey
  #shown = {};
  #dice = [];
  #flown; // the number of the last journey that has been shown

  lay({ board, sites, loose }) {
    for (const id of ["fittings", "readers", "pieces", "sites", "overlay"]) layer(id).replaceChildren();
    this.pieces.clear();
    this.#shown = {};
    this.#flown = undefined;
    this.loose = loose;
    layer("board").innerHTML = board;
    this.sites = sites;
    for (const [place, site] of Object.entries(sites)) {
      site.reader = element("rect", { ...frame(site, 0.5), class: "reader" }, layer("readers"));
      site.node = element("rect", { ...frame(site), class: "site", role: "button", "data-site": place }, layer("sites"));
    }
    this.#fit();
    const [a, b] = [layer("board").getBBox(), layer("fittings").getBBox()];
    const [left, top] = [Math.min(a.x, b.x) - MARGIN_MM, Math.min(a.y, b.y) - MARGIN_MM];
    const [right, bottom] = [Math.max(a.x + a.width, b.x + b.width), Math.max(a.y + a.height, b.y + b.height)];
    layer("table").setAttribute("viewBox", [left, top, right - left + MARGIN_MM, bottom - top + MARGIN_MM].join(" "));
  }

  #fit() {
    const { pad, hand, die } = this.sites;
    const fittings = layer("fittings");
    element("rect", { ...frame(pad), rx: 14, class: "pad" }, fittings);
    for (const r of [6, 17, 28, 39].filter((r) => r < pad.size[0] / 2)) {
      element("circle", { cx: pad.middle[0], cy: pad.middle[1], r, class: "coil" }, fittings);
    }
    if (hand) element("rect", { ...frame(hand), class: "hand" }, fittings);
    element("g", { id: "die" }, fittings);
    for (const site of hand ? [pad, hand, die] : [pad]) {
      const at = { x: site.middle[0], y: pad.middle[1] + pad.size[1] / 2 + (hand ? 17 : 11), class: hand ? "caption" : "caption inked" };
      site.caption = element("text", at, fittings);
      site.caption.textContent = site.name;
    }
  }

  show(now) {
    if (this.#changed("marks", now.marks)) layer("marks").innerHTML = now.marks;
    this.#dice = now.dice.map((number, index) => number ?? this.#dice[index] ?? 5 - 3 * index);
    if (this.sites.die && this.#changed("dice", String(this.#dice))) this.#showDice(this.#dice);
    if (this.#changed("cues", String(now.cues))) this.#point(now.cues);
    this.#showPieces(now.pieces);
    this.#fly(now.journeys);
    const first = now.cues[0] ?? "die";
    for (const [place, site] of Object.entries(this.sites)) {
      const pile = now.pieces.filter((piece) => piece.site === place);
      site.top = pile.at(-1);
      site.reader.setAttribute("class", `reader ${now.readers[place] ?? ""}`);
      site.node.classList.toggle("cue", now.cues.includes(place));
      site.node.classList.toggle("held", this.loose && pile.length > 0);
      site.node.setAttribute("tabindex", place === first ? 0 : -1);
      site.node.setAttribute("aria-label", [site.name, ...pile.map((piece) => piece.name)].join(": "));
    }
    const { hand } = this.sites;
    if (hand) hand.caption.textContent = hand.top ? "Click to turn over" : hand.name;
  }

  tumble() {
    for (const die of layer("die").children) animate(die, [{ rotate: "-360deg" }, { scale: 1.25 }, { rotate: "0deg" }], 450);
  }

  #changed(name, value) {
    const was = this.#shown[name];
    this.#shown[name] = value;
    return was !== value;
  }

  #showDice(numbers) {
    const [dice, { middle, size }] = [layer("die"), this.sites.die];
    const [wereThere, pitch] = [dice.firstChild, Math.min(size[0] / numbers.length, size[1])];
    const side = pitch * 0.79;
    dice.replaceChildren();
    numbers.forEach((number, index) => {
      const [die, x, y] = [element("g", {}, dice), middle[0] + (index - (numbers.length - 1) / 2) * pitch * 0.95, middle[1]];
      element("rect", { ...frame({ middle: [x, y], size: [side, side] }), rx: side / 5 }, die);
      for (const cell of PIPS[number]) {
        const [across, down] = [(cell % 3) - 1, Math.floor(cell / 3) - 1];
        element("circle", { cx: x + across * side * 0.27, cy: y + down * side * 0.27, r: side * 0.092 }, die);
      }
    });
    if (wereThere) this.tumble();
  }

  // Cards that have already arrived are shown on their way, face down, by way of the reader that they touched.
  #fly(journeys) {
    const fresh = journeys.filter(({ number }) => number > this.#flown);
    this.#flown = journeys.at(-1)?.number ?? 0;
    if (calm.matches) return;
    fresh.forEach(({ svg, sites }, index) => {
      const node = element("g", { class: "flight" }, layer("flights"));
      node.innerHTML = svg;
      const frames = sites.map((at) => ({ transform: pose(this.sites[at].middle, this.sites[at].scale), opacity: 1, easing: "ease-in-out" }));
      const timing = { duration: FLIGHT_MS * (sites.length - 1), delay: BETWEEN_FLIGHTS_MS * index };
      node.animate(frames, timing).onfinish = () => node.remove();
    });
  }

  // A pointing hand, at the cue nearest the middle of them all.
  #point(cues) {
    layer("overlay").querySelector(".pointer")?.remove();
    if (!cues.length) return;
    const middles = cues.map((place) => this.sites[place].middle);
    const mean = [0, 1].map((axis) => middles.reduce((sum, middle) => sum + middle[axis], 0) / middles.length);
    const away = ([x, y]) => Math.hypot(x - mean[0], y - mean[1]);
    const [x, y] = middles.reduce((best, middle) => (away(middle) < away(best) ? middle : best));
    element("image", { href: "/art/1F446.svg", x: x - 12, y: y + 2, width: 58, height: 58, class: "pointer" }, layer("overlay"));
  }

  #showPieces(pieces) {
    const gone = new Map([...this.pieces].filter(([id]) => !pieces.some((piece) => piece.id === id)));
    for (const [id, { node }] of gone) {
      node.remove();
      this.pieces.delete(id);
    }
    for (const piece of pieces) {
      const old = this.pieces.get(piece.id);
      const node = old?.node ?? element("g", { class: "piece", "data-site": piece.site }, layer("pieces"));
      node.style.transform = pose(piece.middle, piece.scale);
      if (old?.svg !== piece.svg) node.innerHTML = piece.svg;
      const origin = [...gone.values()].find((left) => left.site === piece.from);
      if (!old && origin && piece.site !== this.dropped) {
        animate(node, [{ transform: pose(origin.middle, origin.scale) }, { transform: node.style.transform }]);
      } else if (old && String(old.middle) !== String(piece.middle) && piece.site !== this.dropped) {
        animate(node, [{ transform: pose(old.middle, old.scale) }, { transform: node.style.transform }]);
      } else if (old && old.svg !== piece.svg) {
        animate(node, [{ transform: `${node.style.transform} scaleX(0)` }, { transform: `${node.style.transform} scaleX(1)` }], 180);
      }
      if (old?.site !== piece.site && piece.site === this.dropped) this.dropped = null;
      node.dataset.site = piece.site;
      this.pieces.set(piece.id, { ...piece, node });
    }
  }
}
