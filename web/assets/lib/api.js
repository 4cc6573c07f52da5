import { currentRoute, queryString } from './route.js';
import { authorization } from './token.js';

/**
 * @typedef {object} Envelope
 * @property {boolean} ok
 * @property {any} [data] whose shape is its command's
 * @property {{truncated?: boolean, notices?: string[], unpublished?: number}} [meta]
 * @property {string} [error]
 * @property {string} [code]
 * @property {string} [hint]
 * @property {Record<string, Call>} [calls]
 * @property {string} [commit] that of the store which a read shows, or which a write has made
 */

/**
 * A next step that is one command.
 * @typedef {object} Call
 * @property {string} path such as "task approve"
 * @property {string} summary
 * @property {Record<string, string[]>} args
 * @property {Blank[]} [blanks] what a person must fill in
 * @property {boolean} changes whether it changes anything, and the page may run it
 */

/** @typedef {{name: string, help: string, long?: boolean, choices?: string[]}} Blank */

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/** What the server has refused, or the news that it does not answer. */
export class Refusal extends Error {
  /** @param {Pick<Envelope, 'error' | 'code' | 'hint' | 'data'>} reply */
  constructor({ error, code, hint, data }) {
    super(error);
    this.code = code;
    this.hint = hint;
    this.data = data;
    this.unreachable = !code;
  }
}

/** The next steps that replies have named, by their command lines. @type {Map<string, Call>} */
const calls = new Map();

/** @param {string} line */
export const callOf = line => calls.get(line);

let connection = new AbortController();

/** Fails the reads that wait for a server which has fallen silent. */
export function abandonReads() {
  connection.abort();
  connection = new AbortController();
}

/**
 * @param {string} address
 * @param {RequestInit} options
 * @returns {Promise<Envelope>}
 */
async function request(address, options) {
  /** @type {Envelope} */
  let reply;
  try {
    const answer = await fetch(address, { ...options, headers: authorization() });
    const isMalformed = answer.status === 400 && answer.headers.get('Content-Type') !== 'application/json';
    reply = isMalformed ? { ok: false, error: 'There is no such page.', code: 'not_found' } : await answer.json();
  } catch {
    throw new Refusal({ error: 'The server does not answer.', hint: 'stint serve' });
  }
  for (const [line, call] of Object.entries(reply.calls ?? {})) calls.set(line, call);
  if (!reply.ok) throw new Refusal(reply);
  return reply;
}

/**
 * Returns the envelope of an endpoint, or throws a Refusal.
 * @param {string} path
 * @param {Query} [query]
 */
export const ask = (path, query) =>
  request(`api/${path}${queryString({ at: currentRoute().query.at, calls: true, ...query })}`, { signal: connection.signal });

/**
 * Returns the data of an endpoint.
 * @param {string} path
 * @param {Query} [query]
 */
export const get = async (path, query) => (await ask(path, query)).data;

/**
 * Runs a command that changes something, or throws a Refusal. Views use act.js, which also shows the outcome.
 * @param {string} path such as "task approve"
 * @param {object} args by the names of its flags
 */
export const post = (path, args) =>
  request(`api/commands/${path.replaceAll(' ', '/')}`, { method: 'POST', body: JSON.stringify(args) });
