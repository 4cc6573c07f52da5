// The page is a function of its address and the store. Whenever either changes,
// the view is built afresh and patched into place.

import { get, Refusal } from './lib/api.js';
import { setClock } from './lib/clock.js';
import { listenToControls } from './lib/controls.js';
import { find, h } from './lib/dom.js';
import { drawFrame, drawTitle, showConnection } from './lib/frame.js';
import { listenToKeys } from './lib/keys.js';
import { watchStore } from './lib/live.js';
import { empty } from './lib/parts.js';
import { patch } from './lib/patch.js';
import { changePlace, returnTo } from './lib/place.js';
import { drawWith } from './lib/redraw.js';
import { currentRoute } from './lib/route.js';
import { forgetSession, loadSession } from './lib/session.js';
import { step } from './lib/steps.js';
import { takeToken } from './lib/token.js';
import { views } from './views/index.js';

/** @typedef {import('./views/index.js').Page} Page */

const view = find('#view');
const slowAfter = 300;

let latestDraw = Promise.resolve();
let turns = 0;
/** @type {string | null} */
let drawnPath = null;
/** Where the reader was on the page that they have come back to. @type {import('./lib/place.js').Place | undefined} */
let formerPlace;

/** Draws the page. If a later draw overtakes this one, it waits for that. */
async function draw() {
  const turn = ++turns;
  latestDraw = drawTurn(() => turn === turns);
  for (let awaited; awaited !== latestDraw;) await (awaited = latestDraw);
}

/** @param {() => boolean} isLatest */
async function drawTurn(isLatest) {
  const address = location.hash;
  const route = currentRoute();
  const slow = setTimeout(() => view.classList.toggle('loading', view.dataset.drawn !== location.hash), slowAfter);
  const status = get('status');
  const attention = get('attention', { limit: route.query.concerns ?? 5 });
  const frame = Promise.allSettled([status, attention]);
  const [page] = await Promise.allSettled([buildPage({ ...route, status, attention })]);
  clearTimeout(slow);
  if (!isLatest() || address !== location.hash) return;
  view.classList.remove('loading');
  if (page.status === 'rejected' && page.reason.unreachable && drawnPath === route.path) return; // it is the last that we know

  const { title, body, drawn } = page.status === 'fulfilled' ? page.value : failurePage(page.reason);
  drawTitle(title);
  show(route.path, body);
  drawn?.();
  view.dataset.drawn = address;
  frame.then(([project, concerns]) => {
    if (project.status === 'fulfilled' && concerns.status === 'fulfilled') drawFrame(project.value, concerns.value);
    else drawFrame();
  });
}

/**
 * @param {string} path
 * @param {unknown} body
 */
function show(path, body) {
  if (drawnPath === path) {
    patch(view, body);
  } else {
    view.replaceChildren(...h('div', null, body).childNodes);
    if (drawnPath !== null && !document.activeElement.matches('[type=search]')) view.focus();
    scrollTo(0, 0);
  }
  if (formerPlace) returnTo(view, formerPlace);
  if (drawnPath === null) requestAnimationFrame(() => setTimeout(() => performance.mark('painted')));
  formerPlace = undefined;
  drawnPath = path;
}

/**
 * @param {import('./views/index.js').Request} request
 * @returns {Promise<Page>}
 */
async function buildPage(request) {
  await Promise.all([loadSession(), setClock()]);
  if (!Object.hasOwn(views, request.view)) throw new Refusal({ error: 'There is no such page.', code: 'not_found' });
  return views[request.view](request);
}

/**
 * @param {Error} error
 * @returns {Page}
 */
function failurePage(error) {
  if (!(error instanceof Refusal)) reportError(error);
  const hint = error instanceof Refusal && error.hint && ['Try ', step(error.hint)];
  return { title: 'Error', body: empty(error.message, hint, h('a', { href: '#/' }, 'Go to the overview')) };
}

function arrive() {
  if (takeToken()) forgetSession();
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  formerPlace = changePlace(view);
}

arrive();
addEventListener('hashchange', () => {
  arrive();
  draw();
});
drawWith(draw);
listenToControls();
listenToKeys();
// News of the page's own write must not overtake the draw that is about to show it.
watchStore(() => latestDraw.then(draw, draw), state => {
  if (state === 'offline') forgetSession(); // what answers next may be another server
  showConnection(state);
});
