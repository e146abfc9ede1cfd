// Shows the standings of the span of games that is picked. The span is kept in the address, so it can be bookmarked.

import { $, art, make, say } from "/shared/elements.js";
import { request } from "/shared/requests.js";
import { follow, word } from "/shared/words.js";

const POLL_MS = 10000;
const fields = $("span").elements;
let asked = 0; // an answer to an earlier request is stale
let listed = null;

function fill(select, any, options) {
  select.replaceChildren(new Option(any, ""), ...options.map(([text, value]) => new Option(text, value)));
  select.value = new URLSearchParams(location.search).get(select.name) ?? "";
}

function showGames(games, names) {
  if (listed === games.length) return; // or a list that is open would close
  listed = games.length;
  const each = games.map(({ number, date, game }) => [[number, names[game] ?? game, date].filter(Boolean).join(" · "), number]);
  fill(fields.from, word("first"), each);
  fill(fields.to, word("latest"), each);
  fill(fields.game, word("any-game"), Object.entries(names).map(([game, name]) => [name, game]));
}

function row({ name, picture, played, won, points }) {
  const totals = [played, won, points].map((total) => make("td", {}, total));
  return make("tr", {}, make("th", { scope: "row" }, art(picture), name), ...totals);
}

async function show() {
  const mine = ++asked;
  try {
    const { language, names, games, rows } = await request(`standings.json${location.search}`);
    if (mine !== asked) return;
    follow(language);
    showGames(games, names);
    $("rows").replaceChildren(...rows.map(row));
    $("span").hidden = !games.length;
    $("table").hidden = $("csv").hidden = !rows.length;
    $("csv").href = `standings.csv${location.search}`;
    say($("none"), rows.length ? "" : word(games.length ? "none-in-span" : "none"));
    $("trouble").hidden = true;
  } catch (error) {
    if (error.status === 401) location.replace("/teacher/"); // the teacher's session has ended
    say($("trouble"), error.message);
    $("trouble").hidden = false;
  }
}

$("span").onchange = () => {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData($("span")))}`);
  show();
};
show();
setInterval(() => document.hidden || show(), POLL_MS);
