// A day's results, a group at a time.

import { $, make } from "/shared/elements.js";
import { word } from "/shared/words.js";
import { look } from "./link.js";
import { fill, hasChanged } from "./parts.js";

let asked = 0; // an answer to an earlier request is stale

function regroupButton(day, { number, group }) {
  function onclick() {
    const form = $("regroup");
    for (const [name, value] of Object.entries({ day, number, group })) form.elements[name].value = value;
    $("regroup-title").textContent = word("regroup-of", { number });
    form.querySelector(".note").textContent = "";
    $("regrouping").showModal();
    form.elements.group.select();
  }
  return make("button", { onclick, ariaLabel: word("regroup-of", { number }) }, word("regroup"));
}

// Each cell carries its heading, for a screen that is too narrow for columns.
function table(day, columns, groups) {
  const row = (cells) => make("tr", {}, ...cells);
  function cell(text, at) {
    const made = make("td", {}, text.replace(/ (?=\d)/g, "\u00a0")); // a score stays with its seat
    made.dataset.heading = columns[at];
    return made;
  }
  const body = ({ name, rows }) =>
    make(
      "tbody",
      {},
      row([make("th", { scope: "rowgroup", colSpan: columns.length + 1 }, name)]),
      ...rows.map((each) => row([...each.cells.map(cell), make("td", {}, regroupButton(day, each), make("p", { className: "hint" }, each.playedAs))])),
    );
  const headings = [...columns.map((name) => make("th", { scope: "col" }, name)), make("td")];
  return make("table", {}, make("thead", {}, row(headings)), ...groups.map(body));
}

// It follows today, unless an earlier day has been picked.
export async function showResults() {
  const mine = ++asked;
  const { day, days, columns, groups } = await look(`results?day=${$("day").selectedIndex > 0 ? $("day").value : ""}`);
  if (mine !== asked) return;
  if (hasChanged("days", days)) fill($("day"), days, day);
  $("csv-day").href = `/teacher/do/csv?day=${day}`;
  if (!hasChanged("groups", [day, groups])) return;
  $("tables").replaceChildren(groups.length ? table(day, columns, groups) : make("p", { className: "hint" }, word("no-results")));
  $("groups").replaceChildren(...groups.filter(({ rows }) => rows[0].group).map(({ name }) => new Option(name)));
}

export function forgetResults() {
  asked += 1;
  for (const id of ["day", "tables", "groups"]) $(id).replaceChildren();
}
