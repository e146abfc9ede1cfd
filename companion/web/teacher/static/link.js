// Talks to the companion. The session is a cookie that scripts cannot read.

import { request } from "/shared/requests.js";

const PART_BYTES = 96 * 1024;
const SLOW = ["erase", "pin", "preview", "restore"]; // these wait for the card or go through the store, however long that takes
const headers = { "X-Teacher": crypto.getRandomValues(new Uint32Array(4)).join("-") }; // it names this tab
const LOCKED = "teacher-locked=1";
const LOCKED_FOR_S = 24 * 3600; // longer than any session

const send = (what, body, ...how) => request(`/teacher/do/${what}`, { method: "POST", body, headers }, ...how);

export const look = (what) => request(`/teacher/do/${what}`, { headers });
export const post = (what, body = {}) => send(what, JSON.stringify(body), SLOW.includes(what) ? 0 : undefined);

// The companion ends the session of any request that bears this cookie, so locking needs no network.
// Its path is the root, since a page reads cookies by the address that it was opened at, however that was spelt.
export function lock() {
  document.cookie = `${LOCKED}; path=/; max-age=${LOCKED_FOR_S}; samesite=strict`;
}

export const isLockUntold = () => document.cookie.split("; ").includes(LOCKED);

export const fetchBackup = () =>
  send("backup", "{}", 0, async (reply) => new File([await reply.blob()], reply.headers.get("Content-Disposition").split('"')[1]));

// Gives the id by which the companion knows the file.
export async function upload(file, sent) {
  let [at, id] = [0, ""];
  do {
    id = (await send(`upload?at=${at}&size=${file.size}&upload=${id}`, file.slice(at, (at += PART_BYTES)), 0)).upload;
    sent(at / file.size);
  } while (at < file.size);
  return id;
}
