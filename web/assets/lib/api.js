import { currentRoute, queryString } from './route.js';

/** Returns the envelope of an endpoint, or throws an Error with its code and hint. */
export async function ask(path, query) {
  let reply;
  try {
    reply = await (await fetch(`api/${path}${queryString({ at: currentRoute().query.at, ...query })}`)).json();
  } catch {
    throw Object.assign(new Error('The server does not answer.'), { unreachable: true, hint: 'stint serve' });
  }
  if (!reply.ok) throw Object.assign(new Error(reply.error), { code: reply.code, hint: reply.hint });
  return reply;
}

/** Returns the data of an endpoint. */
export const get = async (path, query) => (await ask(path, query)).data;
