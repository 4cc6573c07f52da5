// The page is a function of its address and the store. Whenever either changes,
// the view is built afresh and patched into place.

import { get } from './lib/api.js';
import { listenToControls } from './lib/controls.js';
import { h, patch } from './lib/dom.js';
import { listenToKeys } from './lib/keys.js';
import { watchStore } from './lib/live.js';
import { code, empty } from './lib/parts.js';
import { amend, currentRoute, href } from './lib/route.js';

// Each view is a module of views/, loaded on first use. Its default export takes
// the route and a promise of the project's status, and returns { title, body }.
const tabs = { overview: 'Overview', plans: 'Plans', board: 'Board', graph: 'Graph', timeline: 'Timeline', burnup: 'Burn-up' };
const views = [...Object.keys(tabs), 'search', 'plan', 'phase', 'task', 'artifact'];

const element = id => document.getElementById(id);
let drawing = 0;
let drawnPage = null;

async function draw() {
  const turn = ++drawing;
  const route = currentRoute();
  const slow = setTimeout(() => element('view').classList.toggle('loading', element('view').dataset.drawn !== location.hash), 300);
  const status = get('status');
  const attention = get('attention', { limit: route.query.concerns ?? 5 });
  const [page, project, concerns] = await Promise.allSettled([buildPage({ ...route, status, attention }), status, attention]);
  clearTimeout(slow);
  if (turn !== drawing) return;
  element('view').classList.remove('loading');

  const samePage = drawnPage === route.path;
  if (samePage && page.reason?.unreachable) return; // what is shown is the last that we know
  const { title, body } = page.value ?? failurePage(page.reason);
  drawFrame(route, title, project.value, concerns.value);
  if (samePage) {
    patch(element('view'), body);
  } else {
    element('view').replaceChildren(...h('div', body).childNodes);
    if (drawnPage !== null && document.activeElement.type !== 'search') element('view').focus();
    scrollTo(0, 0);
  }
  element('view').dataset.drawn = location.hash;
  if (drawnPage === null) requestAnimationFrame(() => setTimeout(() => performance.mark('painted')));
  drawnPage = route.path;
}

async function buildPage(route) {
  if (!views.includes(route.view)) throw new Error('There is no such page.');
  const view = await import(`./views/${route.view}.js`);
  return view.default(route);
}

function failurePage(error) {
  if (!error.code && !error.unreachable) console.warn(error);
  return { title: 'Error', body: empty(error.message, error.hint && ['Try ', code(error.hint)], h('a', { href: '#/' }, 'Go to the overview')) };
}

function drawFrame({ view, query }, title, status, concerns = []) {
  const name = status?.project.name ?? 'stint';
  const count = concerns.reduce((sum, group) => sum + group.total, 0);
  const current = view === 'plan' || view === 'phase' ? 'plans' : view;
  document.title = `${count ? `(${count}) ` : ''}${title} · ${name}`;
  element('project').textContent = name;
  patch(element('nav'), Object.entries(tabs).map(([tab, label], i) =>
    h('a', { href: href(tab, { plan: i > 1 && query.plan }), 'aria-current': tab === current && 'page' },
      label, tab === 'overview' && count > 0 && h('span.count.alert', count))));
  patch(element('banner'), query.at && h('p.banner',
    'This is the project as it was at ', code(query.at), '. ', h('a', { href: amend({ at: null }) }, 'Back to the present')));
}

addEventListener('hashchange', draw);
listenToControls();
listenToKeys();
watchStore(draw, state => Object.assign(element('live'), { textContent: state, className: `live ${state}` }));
