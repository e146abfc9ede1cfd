// Talks to the companion. The session is a cookie that scripts cannot read.

import { jobsOf } from "/shared/jobs.js";

export const { look, post, fetchBackup, upload } = jobsOf("teacher");

const LOCKED = "teacher-locked=1";
const LOCKED_FOR_S = 24 * 3600; // longer than any session

// The companion ends the session of any request that bears this cookie, so locking needs no network.
// Its path is the root, since a page reads cookies by the address that it was opened at, however that was spelt.
export function lock() {
  document.cookie = `${LOCKED}; path=/; max-age=${LOCKED_FOR_S}; samesite=strict`;
}

export const isLockUntold = () => document.cookie.split("; ").includes(LOCKED);
