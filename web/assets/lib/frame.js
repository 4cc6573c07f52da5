// What surrounds every view: the tabs, the title, and how the page stands with its server.

import { find, h } from './dom.js';
import { isolate, sum } from './format.js';
import { pastBar, rewindButton } from './past.js';
import { patch } from './patch.js';
import { currentRoute, href } from './route.js';
import { session } from './session.js';

const tabs = {
  overview: 'Overview', plans: 'Plans', board: 'Board', graph: 'Graph', timeline: 'Timeline', burnup: 'Burn-up',
  tasks: 'Tasks', runs: 'Runs',
};
/** The tabs that keep the chosen plan. */
const ofOnePlan = ['board', 'graph', 'timeline', 'burnup', 'tasks'];

/** What the frame last knew, which it goes on showing while the server is away. */
const known = { project: 'stint', concerns: 0, title: '', connection: '' };

/** @param {string} title the view's */
export function drawTitle(title) {
  known.title = title;
  drawFrame();
}

/** @param {'live' | 'offline'} state */
export function showConnection(state) {
  known.connection = state;
  drawFrame();
}

/**
 * @param {{project: {name: string}}} [status]
 * @param {{total: number}[]} [concerns]
 */
export function drawFrame(status, concerns) {
  if (status) known.project = status.project.name;
  if (concerns) known.concerns = sum(concerns.map(group => group.total));
  const { view, query } = currentRoute();
  const current = view === 'plan' || view === 'phase' ? 'plans' : view;
  document.title = `${known.concerns ? `(${known.concerns}) ` : ''}${isolate(known.title)} · ${isolate(known.project)}`;
  patch(find('#project'), known.project);
  patch(find('#nav'), Object.entries(tabs).map(([tab, label]) =>
    h('a', { href: href(tab, { plan: ofOnePlan.includes(tab) && query.plan }), 'aria-current': tab === current && 'page' },
      label, tab === 'overview' && known.concerns > 0 && h('span.count.alert', known.concerns))));
  const state = query.at && known.connection === 'live' ? 'past' : known.connection;
  find('#live').className = `live ${state}`;
  patch(find('#live'), state);
  patch(find('#banner'), [
    known.connection === 'offline' && h('p.banner.offline', { 'data-key': 'offline' },
      'Offline: the server does not answer. This is the last that it said.'),
    session.writable && !session.authorized && h('p.banner', { 'data-key': 'token' },
      'This page can only read. To change things, open the address that the server printed.'),
  ]);
  patch(find('#rewind'), !query.at && rewindButton());
  patch(find('#past'), query.at ? pastBar(query.at) : null);
}
