import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { ownerCrumbs } from '../lib/owner.js';
import { heading } from '../lib/parts.js';
import { note } from '../lib/records.js';

/** @param {import('./index.js').Request} request */
export default async function noteView({ id, status }) {
  const [record, project] = await Promise.all([get(`notes/${id}`, { html: true }), status]);
  const title = `${record.severity ? 'Issue' : 'Note'} ${record.id}`;
  const entry = note(record);
  for (const output of entry.querySelectorAll('details')) output.open = true; // it is what the reader came for
  return { title, body: [await ownerCrumbs(record, project), heading(title), h('section.panel', entry)] };
}
