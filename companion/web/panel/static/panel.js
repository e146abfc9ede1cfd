// The table's screen and buttons, and the steps by which a browser comes to be them.

import { showConnection, showFailure } from "/shared/banner.js";
import { Buzzer } from "/shared/buzzer.js";
import { $, make, say } from "/shared/elements.js";
import { jobsOf } from "/shared/jobs.js";
import { follow, word } from "/shared/words.js";
import { BUTTONS, draw, speak } from "./screen.js";

const AGAIN_MS = 400;
const STALE_MS = 4000; // the companion answers at least every two seconds
const TAPS = 3;
const STEPS = ["language", "place", "pairing", "hotspot", "table"];

const { look, post } = jobsOf("panel");
const buzzer = new Buzzer();
const picked = new URLSearchParams(location.search); // a new owner's answers, until they are saved
const inLanguage = (what) => `${what}${what.includes("?") ? "&" : "?"}language=${picked.get("language") ?? ""}`;
const fail = (trouble) => showFailure(trouble.message);
let [state, heardMs, notes] = [{}, 0, ""];
let [isAsking, hasAsked, wantsSpeech] = [false, false, JSON.parse(localStorage.getItem("speech"))];
let presses = Promise.resolve();

function pick(name, value) {
  picked.set(name, value);
  location.search = picked;
}

const needsFirstPin = () => Boolean(state.screen && state.card && !state.pin);

function step() {
  if (state.screen && !state.new) return state.hotspot ? "hotspot" : needsFirstPin() ? "pairing" : "table";
  if (state.new && !picked.has("language")) return "language";
  return state.new && !picked.has("kiosk") ? "place" : "pairing";
}

async function askToPair() {
  [isAsking, hasAsked] = [true, true];
  showFailure("");
  await post(inLanguage(needsFirstPin() ? "pin" : "pair"), { pin: $("pin").value, new: $("pin").value }).catch(fail);
  [isAsking, $("pin").value] = [false, ""];
}

async function showPairing() {
  const mayAsk = state.readers.length && ((!state.watched && !state.screen) || needsFirstPin());
  if (mayAsk && state.new && !hasAsked && !state.pin) askToPair();
  const { taps } = isAsking ? await look("waiting") : {};
  say($("how"), word(mayAsk ? (state.card ? "tap-teachers" : "tap") : state.screen ? "saving" : state.watched ? "in-use" : "plug-in"));
  say($("taps"), isAsking ? "●".repeat(taps ?? 0).padEnd(TAPS, "○") : "");
  say($("found"), state.readers.length ? word("found", { names: state.readers.join(", ") }) : "");
  $("asking").hidden = isAsking || !mayAsk;
  $("pin-label").hidden = !(state.pin || needsFirstPin());
  say($("pin-name"), word(state.pin ? "pin" : "first-pin"));
  if (state.screen && state.new) await post(inLanguage("begin"), { language: picked.get("language"), kiosk: picked.get("kiosk") === "true" });
}

// Advice is for setting up. At the table there is room only for what is wrong.
function showReaders(isPairing) {
  const lines = isPairing ? [...state.troubles, ...state.advice] : state.screen ? state.troubles : [];
  const unknown = lines.length ? state.unknown : [];
  if (notes === (notes = JSON.stringify([lines, unknown]))) return;
  const offer = ([port, name]) => make("button", { onclick: () => post(inLanguage("reader"), { port, pin: state.pin ? prompt(word("pin")) : "" }).catch(fail) }, word("use", { name }));
  $("readers").replaceChildren(...lines.map((line) => make("p", {}, line)), ...unknown.map(offer));
}

async function show() {
  if (!state.new && location.search) history.replaceState(null, "", location.pathname); // no reload: it may be restarting
  follow(state.language);
  const now = step();
  for (const id of STEPS) $(id).hidden = id !== now;
  $("more").hidden = now !== "table";
  showReaders(now === "pairing");
  if (now === "language" && !$("languages").children.length) {
    $("languages").append(...Object.entries(state.languages).map(([code, name]) => make("button", { lang: code, onclick: () => pick("language", code) }, name)));
  } else if (now === "pairing") {
    await showPairing();
  } else if (now === "hotspot") {
    say($("hotspot-when"), word(state.kiosk ? "hotspot-now" : "hotspot-later"));
    say($("wifi-name"), state.hotspot.name);
    say($("wifi-password"), state.hotspot.password);
  } else if (now === "table") {
    draw(state.screen);
    if (!buzzer.tunes) buzzer.reset(state.tunes);
    buzzer.hear(state.sounds);
    speak(wantsSpeech ?? state.speech ? state.spoken : "", state.timed);
    [$("sound").ariaPressed, $("speech").ariaPressed] = [buzzer.on, wantsSpeech ?? state.speech];
  }
}

async function watch() {
  let isPrompt = false;
  try {
    // After a sleep or a lost connection, the screen is fetched at once.
    state = await look(inLanguage(`state?after=${Date.now() - heardMs < STALE_MS ? state.version : ""}`));
    heardMs = Date.now();
    showConnection("");
    await show();
    isPrompt = state.screen && !state.new;
  } catch (trouble) {
    heardMs = 0;
    showConnection(trouble.message);
  }
  $("table").classList.toggle("stale", !heardMs);
  setTimeout(watch, isPrompt ? 0 : AGAIN_MS);
}

// A press is sent once, in order, and never for a screen that may be out of date.
function press(button) {
  if (Date.now() - heardMs > STALE_MS) return showFailure(word("not-done"));
  navigator.wakeLock?.request().catch(() => {}); // which browsers allow only on this machine's own address
  presses = presses.then(() => Date.now() - heardMs < STALE_MS && post("press", { button })).catch(fail);
}

for (const button of BUTTONS) $(button).onclick = () => press(button);
$("home").onclick = () => pick("kiosk", false);
$("classroom").onclick = () => pick("kiosk", true);
$("asking").onsubmit = (event) => (event.preventDefault(), askToPair());
$("noted").onclick = () => post("lock", state.hotspot).catch(fail);
$("sound").onclick = () => (buzzer.toggle(), show());
$("speech").onclick = () => (localStorage.setItem("speech", (wantsSpeech = !(wantsSpeech ?? state.speech))), show());
watch();
