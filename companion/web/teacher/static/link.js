// Talks to the companion. The session is a cookie that scripts cannot read.

import { request } from "/shared/requests.js";

const PART_BYTES = 96 * 1024;
const SLOW = ["erase", "restore"]; // these rewrite the whole store, and are waited for however long they take
const LOCKED = "teacher-locked=1";
const LOCKED_FOR_S = 24 * 3600; // longer than any session

const send = (what, body, patienceMs) =>
  request(`/teacher/do/${what}`, { method: "POST", body, headers: { "X-Teacher": "1" } }, patienceMs);

export const look = (what) => request(`/teacher/do/${what}`);
export const post = (what, body = {}) => send(what, JSON.stringify(body), SLOW.includes(what) ? 0 : undefined);

// The companion ends the session of any request that bears this cookie, so locking needs no network.
// Its path is the root, since a page reads cookies by the address that it was opened at, however that was spelt.
export function lock() {
  document.cookie = `${LOCKED}; path=/; max-age=${LOCKED_FOR_S}; samesite=strict`;
}

export const isLockUntold = () => document.cookie.split("; ").includes(LOCKED);

export async function restore(file, sent) {
  let at = 0;
  do {
    await send(`upload?at=${at}&size=${file.size}`, file.slice(at, (at += PART_BYTES)), 0);
    sent(at / file.size);
  } while (at < file.size);
  await post("restore", { size: file.size });
}
