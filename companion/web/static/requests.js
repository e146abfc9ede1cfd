// One request to the companion, and the true words for its failure.

import { word } from "./words.js";

const PATIENCE_MS = 8000;

// With a status of 0, no answer came.
class Trouble extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
    this.shutOut = status === 403 || status === 404;
  }
}

// A page catches up on what it failed to read. It does not on what it failed to send, and must not say that it will.
export async function request(url, options = {}, patienceMs = PATIENCE_MS, read = (reply) => reply.json()) {
  const impatience = new AbortController();
  const timer = patienceMs ? setTimeout(() => impatience.abort(), patienceMs) : null;
  try {
    // With no referrer at all, some browsers hide the Origin too, and the companion refuses that.
    const reply = await fetch(url, { ...options, referrerPolicy: "origin", signal: impatience.signal });
    if (!reply.ok) throw new Trouble(await reply.text(), reply.status);
    return await read(reply);
  } catch (error) {
    if (error instanceof Trouble) throw error;
    if (options.method !== "POST") throw new Trouble(word("lost"));
    throw new Trouble(word(impatience.signal.aborted ? "maybe-done" : "not-done"));
  } finally {
    clearTimeout(timer);
  }
}
