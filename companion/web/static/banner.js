// The banner that says what is wrong. That a request failed outranks a lost connection, and outlasts it.

import { $, say } from "./elements.js";

const READING_MS = 8000;
let failure = "";
let untilMs = 0;

function show(text) {
  say($("trouble"), text);
  $("trouble").hidden = !text;
}

// After something that the user asked for. An empty text says that it went well.
export function showFailure(text) {
  [failure, untilMs] = [text, Date.now() + READING_MS];
  show(text);
}

// After each of the page's own looks. An empty text says that it was answered.
export function showConnection(text) {
  if (text) untilMs = Date.now() + READING_MS;
  else if (Date.now() > untilMs) failure = "";
  show(failure || text);
}
