// The page's one clock, which the server sets. Under ?at= it stands at that time.

import { get } from './api.js';
import { currentRoute } from './route.js';

/** @typedef {{commit: string, actor: string, at: string, subject: string}} Change */

/**
 * A point in the history, and the changes around it.
 * @typedef {object} Moment
 * @property {string} now
 * @property {Change} [latest]
 * @property {Change} [previous]
 * @property {Change} [next]
 */

/** How far the server's clock is ahead of this machine's, once it has said. @type {number | undefined} */
let lead;
/** The last answer about the past, and what it was asked for. @type {{at: string, moment: Moment} | undefined} */
let past;

/** Sets the clock for the page's address. The past is asked for each time, since "2h" moves and changes follow. */
export async function setClock() {
  const { at } = currentRoute().query;
  if (!at && lead !== undefined) return;
  /** @type {Moment} */
  const moment = await get('moment');
  if (!at) lead = Date.parse(moment.now) - Date.now();
  else if (at === currentRoute().query.at) past = { at, moment };
}

/** The point in the past that the page shows, or null in the present and until the server has found it. */
export const pastMoment = () => (past && past.at === currentRoute().query.at ? past.moment : null);

/** The time that the page shows, in milliseconds. Views use it in place of Date.now. */
export function now() {
  const moment = pastMoment();
  return moment ? Date.parse(moment.now) : Date.now() + (lead ?? 0);
}
