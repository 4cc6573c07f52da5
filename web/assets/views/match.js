// One hit of a search, for a text that its record's own page does not show.

import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { words } from '../lib/format.js';
import { badge, heading, panel } from '../lib/parts.js';
import { href } from '../lib/route.js';
import { marked, pageOf } from './search.js';

/** @param {import('./index.js').Request} request */
export default async function matchView({ id: kind, tab: id, query: { q, regex, title } }) {
  const hit = await get('match', { pattern: q, literal: !regex, kind, id, title });
  const name = hit.title || `${kind} ${id}`;
  const page = pageOf(hit);
  return {
    title: name,
    body: [
      h('nav.crumbs', { 'aria-label': 'Parents' }, h('a', { href: href('search', { q, regex }) }, 'Search')),
      heading(name, badge('kind', kind), page && h('span.links', h('a', { href: page }, `Open the ${kind}`))),
      panel(words(hit.field).replaceAll('.', ' › '), h('p.entry.passage', marked(hit.excerpt, regex ? '' : q))),
    ],
  };
}
