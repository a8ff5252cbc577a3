// What has arrived in a channel or thread since the page loaded, and has not been looked at.

import { focus } from "./session.js";

const loaded = Date.now() / 1000;
const read = new Map();

export const markRead = (place, latest) => read.set(`${focus.user} ${place}`, Number(latest));

export const isUnread = (place, latest) =>
  Number(latest) > (read.get(`${focus.user} ${place}`) ?? loaded);
