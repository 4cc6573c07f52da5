// Controls only change the address, so views need no listeners of their own.

import { get } from './api.js';
import { h } from './dom.js';
import { amend, href } from './route.js';

export const filters = (...controls) => h('div.filters', controls);

/** A text field for one member of the query. */
export const field = (name, label, query) =>
  h('input', { name, type: 'search', value: query[name] ?? '', placeholder: label, 'aria-label': label, autocomplete: 'off' });

/** A menu for one member of the query. Each option is [value, label]. A value that is not among them is shown as it is. */
export function menu(name, label, query, options) {
  const chosen = query[name] ?? '';
  const all = chosen && !options.some(([value]) => String(value) === chosen) ? [...options, [chosen, chosen]] : options;
  return h('select', { name, 'aria-label': label }, all.map(([value, text]) => h('option', { value, selected: String(value) === chosen }, text)));
}

/** The address may name the plan by its id or its slug. */
export function planMenu(query, plans, none = 'All plans') {
  const named = query.plan === '*' ? '' : plans.find(plan => String(plan.id) === query.plan)?.slug ?? query.plan;
  return menu('plan', 'Plan', { plan: named }, [none && ['', none], ...plans.map(plan => [plan.slug, plan.title])].filter(Boolean));
}

export function toggleTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  localStorage.theme = dataset.theme = dark ? 'light' : 'dark';
}

function applyFilter({ target }) {
  if (!target.closest('.filters')) return;
  const dependent = target.name === 'plan' ? { phase: null, task: null } : {};
  location.replace(amend({ ...dependent, [target.name]: target.value }));
}

/** A number leads to its task if there is one, and is otherwise searched for like any text. */
async function search(event) {
  event.preventDefault();
  const input = event.target.elements.q;
  const q = input.value;
  input.value = '';
  input.blur();
  const id = q.match(/^\s*#?(\d+)\s*$/)?.[1];
  const isTask = id && (await get(`tasks/${id}`, { fields: 'task' }).catch(() => null));
  location.assign(isTask ? href(`task/${id}`) : href('search', { q }));
}


export function listenToControls() {
  if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
  document.addEventListener('input', applyFilter);
  document.getElementById('search').addEventListener('submit', search);
  document.getElementById('theme').addEventListener('click', toggleTheme);
}
