// What a seat's page asks of the companion, and what it keeps by itself.

import { keep, recall } from "/shared/drafts.js";
import { linkTo, TOKEN } from "/shared/link.js";

export const { look, post } = linkTo("seat");
export const take = () => post("take", {});
export const seal = (ticks) => post("ticks", { ticks });
export const answer = (request, yes) => post("answer", { request, yes });

export const keepDraft = (ticks) => keep(TOKEN, ticks.length ? ticks : null);
export const draft = () => recall(TOKEN) ?? [];
