// The box's settings, health, Wi-Fi, backups and upgrades. Each change waits for somebody at the table.

import { showConnection, showFailure } from "/shared/banner.js";
import { $, ignoreDoubleTaps, make, say } from "/shared/elements.js";
import { jobsOf } from "/shared/jobs.js";
import { follow, word } from "/shared/words.js";

const [LOOK_MS, WAITING_MS, TAPS] = [3000, 300, 3];
const page = location.pathname.split("/")[1]; // "panel", or in a kiosk "teacher"
const { look, post, fetchBackup, upload } = jobsOf(page);
const fields = $("settings").elements;
let [overview, filled] = [null, ""];

function ask(text, { isQuestion = false, onclose = null } = {}) {
  say($("asked"), text);
  [$("sure").hidden, $("progress").hidden] = [!isQuestion, true];
  Object.assign($("asking"), { onclose, returnValue: "" });
  if (!$("asking").open) $("asking").showModal();
}

const isSure = (text) => new Promise((resolve) => ask(text, { isQuestion: true, onclose: () => resolve($("asking").returnValue === "yes") }));

// Gives what `asked` gives, and meanwhile says what is wanted at the table.
async function approved(asked) {
  let isOver = false;
  (async function watch() {
    const { taps = null, number = null } = await look("waiting").catch(() => ({}));
    if (isOver) return;
    const onclose = () => post("cancel").catch(() => {});
    if (number) ask(word("card", { number }), { onclose });
    else ask(taps === null ? word("working") : `${word("taps")}\n${"●".repeat(taps).padEnd(TAPS, "○")}`, { onclose });
    setTimeout(watch, WAITING_MS);
  })();
  return asked.finally(() => (isOver = true));
}

const doing = (job) => async (event) => {
  event.preventDefault();
  try {
    showFailure("");
    const news = await job(event.target);
    if (news) say($("news"), word(news)), scrollTo(0, 0);
  } catch (trouble) {
    showFailure(trouble.message);
  }
  if (event.target.type === "file") event.target.value = "";
  Object.assign($("asking"), { onclose: null }).close();
};

function send(input, what) {
  ask(word("sending"));
  return upload(input.files[0], (share) => Object.assign($("progress"), { hidden: false, value: share }), what);
}

async function restore(file) {
  const { lost } = await post("preview", file);
  if (!(await isSure(word("losses", lost)))) return void post("discard", file).catch(() => {});
  await approved(post("restore", file));
  return "restored";
}

const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.type === "range" ? Number(field.value) : field.value);

function fill({ values, fixed, languages, unknown }) {
  if (filled === (filled = JSON.stringify([values, unknown]))) return;
  const options = (pairs) => pairs.map(([value, name]) => make("option", { value }, name));
  fields.language.replaceChildren(...options(Object.entries(languages)));
  fields.reader_port.replaceChildren(...options([["", word("any-reader")], ...unknown, ...(values.reader_port ? [[values.reader_port, values.reader_port]] : [])]));
  for (const [key, value] of Object.entries(values)) {
    Object.assign(fields[key], { disabled: fixed.includes(key) }, fields[key].type === "checkbox" ? { checked: value ?? values.kiosk } : { value });
    fields[key].was = valueOf(fields[key]);
  }
}

function show() {
  const { system, readers, notes, address, kept } = overview;
  follow(overview.language);
  fill(overview);
  const lines = [...(readers.length ? [word("found", { names: readers.join(", ") })] : []), ...notes];
  $("readers").replaceChildren(...lines.map((line) => make("p", {}, line)));
  $("settings").hidden = $("doctor").hidden = false;
  [$("backups").hidden, $("undo").hidden] = [page === "teacher", !kept.length]; // her own page has them
  [$("wifi").hidden, $("leave").hidden, $("upgrading").hidden] = [!system.hotspot, !system.is_home, Boolean(system.refused)];
  if (system.hotspot) say($("own-wifi"), word("own-wifi", system.hotspot));
  say($("afterwards"), word("afterwards", { address }));
  if (system.news && system.news !== $("news").dataset.latest) say($("news"), word(`news.${system.news}`));
  $("news").dataset.latest = system.news;
}

async function watch() {
  try {
    overview = await look("overview");
    show();
    showConnection("");
  } catch (trouble) {
    if (trouble.shutOut || trouble.status === 401) return location.assign(trouble.status === 404 ? "/panel/" : "./");
    showConnection(trouble.message);
  }
  setTimeout(watch, LOOK_MS);
}

$("settings").onsubmit = doing(async () => {
  const changed = [...fields].filter((field) => field.name && valueOf(field) !== field.was);
  if (changed.length) await approved(post("save", Object.fromEntries(changed.map((field) => [field.name, valueOf(field)]))));
  return "saved";
});
$("check").onclick = doing(async () => {
  ask(word("working"));
  const { checks } = await look("findings");
  const flaws = checks.filter(({ status }) => status === "fail" || status === "warn");
  const sound = checks.filter(({ status }) => status === "ok").length;
  const left = checks.filter(({ status, needed }) => needed && status === "unchecked").map(({ id }) => id);
  const lines = [...flaws.map(({ detail, remedy }) => `${detail} ${remedy}`), word("sum", { flaws: flaws.length, sound })];
  $("findings").replaceChildren(...[...lines, ...(left.length ? [word("unchecked", { names: left.join(", ") })] : [])].map((line) => make("li", {}, line)));
});
$("wifi").onsubmit = doing(({ elements }) => approved(post("wifi", { name: elements.network.value, password: elements.password.value })).then(() => "news.wifi-running"));
$("leave").onclick = doing(() => approved(post("wifi", {})).then(() => "left"));
$("backup").onclick = doing(async () => {
  const file = await approved(fetchBackup());
  Object.assign($("backup-file"), { href: URL.createObjectURL(file), download: file.name, text: file.name, hidden: false }).click();
});
$("restore").onchange = doing(async (input) => restore({ upload: await send(input, "upload") }));
$("undo").onclick = doing(() => restore({ kept: overview.kept[0] }));
$("package").onchange = doing(async (input) => approved(post("upgrade", { upload: await send(input, "package") })).then(() => "news.upgrade-running"));
ignoreDoubleTaps();
watch();
