import { ask } from '../lib/api.js';
import { field, filters, menu, planMenu } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { isolate } from '../lib/format.js';
import { badge, dot, empty, heading, more, taskNumber } from '../lib/parts.js';
import { href } from '../lib/route.js';

const kinds = ['task', 'note', 'artifact', 'phase', 'plan'];

export default async function searchView({ query, status }) {
  const [{ plans }, found] = await Promise.all([status, results(query)]);
  return {
    title: 'Search',
    body: [
      heading('Search', filters(
        field('q', 'Text to find', query),
        menu('regex', 'Syntax', query, [['', 'Plain text'], ['true', 'Regular expression']]),
        menu('kind', 'Kind', query, [['', 'Everything'], ...kinds.map(kind => [kind, `${kind}s`])]),
        planMenu(query, plans))),
      found,
    ],
  };
}

async function results({ q, regex, kind, plan, limit = 50 }) {
  if (!q) return empty('Search every text in the store.', 'Finished work is included.');
  try {
    const { data, meta } = await ask('search', { pattern: q, 'ignore-case': true, literal: !regex, kind, plan, limit });
    if (data.length === 0) return empty(`Nothing matches “${isolate(q)}”.`);
    return h('section.panel.hits', data.map(hit => result(hit, { q, regex })), meta?.truncated && more('More results', { limit: limit * 4 }));
  } catch (error) {
    if (error.code !== 'invalid') throw error;
    return empty(error.message); // a pattern that is still being typed must not take its field away
  }
}

/** @typedef {{kind: string, id?: number, task_id?: number, title: string, status?: string, field: string, excerpt: string}} Hit */

/** The fields that each kind's own page shows in full. @type {Record<string, string[]>} */
const shownFields = {
  project: ['name'],
  plan: ['title', 'description', 'slug'],
  phase: ['title', 'description', 'acceptance'],
  task: ['title', 'description', 'acceptance', 'key', 'labels', 'scope'],
  note: ['body', 'resolution'],
  artifact: ['title', 'body'],
};

/** The page of a hit's record, or null for a file of the store, which has none. @param {Hit} hit */
export function pageOf(hit) {
  switch (hit.kind) {
    case 'project': return href('');
    case 'agent': return href('board', { agent: hit.title });
    case 'file': return null;
    default: return href(`${hit.kind}/${hit.id}`);
  }
}

/**
 * A page that shows the text which matched.
 * @param {Hit} hit
 * @param {{q: string, regex?: string}} search
 */
function addressOf(hit, search) {
  if (shownFields[hit.kind]?.includes(hit.field)) return pageOf(hit);
  return hit.id ? href(`match/${hit.kind}/${hit.id}`, search) : href(`match/${hit.kind}`, { ...search, title: hit.title });
}

/**
 * @param {Hit} hit
 * @param {{q: string, regex?: string}} search
 */
function result(hit, search) {
  const text = search.regex ? '' : search.q;
  return h('a.row.hit', { href: addressOf(hit, search), 'data-item': true, 'data-key': `${hit.kind}-${hit.id ?? hit.title}` },
    h('div.line', dot(hit.status ?? 'todo'), hit.task_id && taskNumber(hit.task_id),
      h('span.title', marked(hit.title || 'The project', text)), hit.kind !== 'task' && badge(hit.kind)),
    hit.field !== 'title' && h('p.excerpt', marked(hit.excerpt, text)));
}

/**
 * Marks each place where a text is in a line.
 * @param {string} line
 * @param {string} text
 */
export function marked(line, text) {
  if (!text) return line;
  const pattern = new RegExp(`(${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`, 'i');
  return line.split(pattern).map((piece, i) => (i % 2 ? h('mark', piece) : piece));
}
