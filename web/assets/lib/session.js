// What this page may do, and as whom.

import { get } from './api.js';
import { currentRoute } from './route.js';

/**
 * @typedef {object} Session
 * @property {boolean} writable whether the server takes writes
 * @property {boolean} authorized whether this page has its token
 * @property {string} actor who started it
 */

/** @type {Session} */
export const session = { writable: false, authorized: false, actor: '' };

/** @type {Promise<void> | null} */
let known = null;

/** Asks the server, unless it has answered since forgetSession. */
export function loadSession() {
  known ??= get('session', { at: null }).then(answer => void Object.assign(session, answer), forgetSession);
  return known;
}

/** For when the token or the server may be another. */
export function forgetSession() {
  known = null;
}

/** Whether to offer changes. The past takes none. */
export const canWrite = () => session.authorized && !currentRoute().query.at;
