// The pieces that several views share.

import { findAll, h } from './dom.js';
import { ago, moment, number, sum, words } from './format.js';
import { amend, currentRoute, href } from './route.js';

export const code = text => h('code', text);

/** The command that was copied last. */
let copied = '';

/** A command that a click copies. @param {string} text */
export const command = text =>
  h('button.command', { type: 'button', title: 'Copy', class: text === copied && 'copied', 'data-key': text, on: { click: copy } }, text);

/** @param {Event} event */
async function copy(event) {
  const pressed = /** @type {HTMLElement} */ (event.currentTarget);
  copied = pressed.textContent;
  for (const other of findAll('.command')) other.classList.toggle('copied', other.textContent === copied);
  getSelection().selectAllChildren(pressed); // the clipboard is only there on a secure origin, and may refuse
  await navigator.clipboard?.writeText(copied).catch(() => {});
}

export const badge = (state, label = words(state)) => h('span.badge', { class: state, dir: 'auto' }, label);

/** A task's label. A long one is cut, and is whole in its tooltip. @param {string} name */
export const label = name => h('span.badge.label', { dir: 'auto', title: name }, name);

export const dot = state => h('span.dot', { class: state, title: words(state) });

export const when = time => h('time', { datetime: time, title: moment(time) }, ago(time));

export const agent = name => (name ? h('span.agent', name) : null);

export const empty = (headline, ...lines) => h('div.empty', h('strong', headline), lines.map(line => (line ? h('p', line) : null)));

export const heading = (title, ...beside) => h('div.heading', h('h1', title), beside);

export const panel = (title, ...content) => h('section.panel', { 'data-key': [title].flat()[0] }, h('h2', title), content);

export const count = n => h('span.count', number(n));

/** A panel of items, or nothing if there are none. */
export const listPanel = (title, items, show) => (items?.length ? panel([title, count(items.length)], items.map(show)) : null);

/** A link that raises a limit in the query. */
export const more = (label, changes) => h('a.more', { href: amend(changes), 'data-item': true }, label);

export const crumbs = (...links) =>
  h('nav.crumbs', { 'aria-label': 'Parents' }, links.map(([path, label]) => h('a', { href: href(path) }, h('bdi', label))));

export const tabBar = (base, current, tabs) =>
  h('nav.tabs', { 'aria-label': 'Sections' }, Object.entries(tabs).map(([tab, { label }]) =>
    h('a', { href: href(tab ? `${base}/${tab}` : base), 'aria-current': tab === current && 'page' }, label)));

/** Pairs of a name and a value. Those without a value are left out. */
export const facts = (...pairs) =>
  h('dl.facts', pairs.filter(([, value]) => value && value.length !== 0).map(([name, value]) => [h('dt', name), h('dd', value)]));

export const table = (headers, rows) =>
  h('div.scroller', { tabindex: 0 }, h('table', h('thead', h('tr', headers.map(name => h('th', name)))),
    h('tbody', rows.map(cells => h('tr', cells.map(cell => h('td', null, cell)))))));

const barOrder = ['done', 'review', 'in_progress', 'blocked', 'todo'];

/** How many tasks count towards done: all but the abandoned. */
export const scopeOf = counts => sum(barOrder.map(status => counts[status]));

/**
 * @param {Record<string, number>} counts of tasks, by status
 * @param {boolean} [open] whether their phase or plan is not finished, so that a full bar must not say so
 */
export function progress(counts, open = false) {
  const held = open && counts.done > 0 && counts.done === scopeOf(counts);
  const present = barOrder.filter(status => counts[status] > 0);
  const label = present.map(status => `${number(counts[status])} ${words(status)}`).join(', ') || 'no tasks';
  return h('span.progress', { title: held ? `${label}, and not finished` : label, class: held && 'held' },
    h('span.bar', { role: 'img', 'aria-label': label }, present.map(status => h('span', { class: status, style: { flexGrow: counts[status] } }))),
    h('span.figure', `${number(counts.done)}/${number(scopeOf(counts))}`));
}

const priorities = { '-1': 'low', 0: 'normal', 1: 'high', 2: 'urgent' };

export const priorityName = task => priorities[task.priority];

export const priority = task => task.priority > 0 && badge(priorityName(task));

export const roles = ['developer', 'reviewer', 'tester', 'planner', 'commit'];

/** @param {{due?: string, status: string}} task */
export function dueBadge({ due, status }) {
  if (!due) return null;
  const open = status !== 'done' && status !== 'abandoned';
  const overdue = open && !currentRoute().query.at && new Date(`${due}T24:00`) <= new Date();
  return overdue ? badge('overdue', `overdue ${due}`) : badge('due', `due ${due}`);
}

export const taskNumber = id => h('span.id', `#${id}`);

/** A whole row that is a link, and that j and k reach. */
export const row = (address, ...content) => h(address ? 'a.row' : 'div.row', { href: address, 'data-item': true, 'data-key': address }, content);

export const taskRow = task =>
  row(href(`task/${task.id}`), dot(task.status), taskNumber(task.id), h('span.title', { dir: 'auto' }, task.title),
    task.stale && badge('stale'), priority(task), agent(task.claimed_by));

export const planBadge = plan => (plan.outcome === 'completed' ? badge('done', 'completed') : badge(plan.status));

export const planRow = plan =>
  row(href(`plan/${plan.slug}`), h('span.title', { dir: 'auto' }, plan.title), planBadge(plan), planProgress(plan));

export const planProgress = plan => progress(plan.task_counts_by_status, !hasEnded(plan));

export const hasEnded = plan => plan.status === 'archived' || plan.status === 'abandoned';

export const noPlans = () =>
  empty('There are no plans yet.', ['File a task with ', command('stint task create "Title"'), ' or bring a plan with ', command('stint plan import --file plan.md')]);
