// Talks to the companion for a page that was opened by a link from the OLED.
// The key is a cookie that scripts cannot read, and is sent only under this spelling of the link.

import { request } from "./requests.js";

export const TOKEN = location.pathname.split("/").pop().replaceAll("%20", "").toUpperCase();

export const linkTo = (page) => ({
  look: () => request(`/${page}/${TOKEN}/state`),
  post: (what, body) => request(`/${page}/${TOKEN}/${what}`, { method: "POST", body: JSON.stringify(body) }),
});
