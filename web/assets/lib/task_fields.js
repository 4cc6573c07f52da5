// The menus and forms that set the fields of tasks, wherever those are shown.

import { button, prompt } from './act.js';
import { ask, get } from './api.js';
import { h } from './dom.js';
import { change, nameOf, save } from './edit.js';
import { dot } from './parts.js';
import { matching, pick } from './picker.js';
import { href } from './route.js';
import { canWrite, session } from './session.js';

/** @typedef {import('./edit.js').Target} Target */
/** @typedef {import('./edit.js').Task} Task */
/** @typedef {import('./picker.js').Option} Option */

const priorities = { urgent: 2, high: 1, normal: 0, low: -1 };

/**
 * @param {Target} target
 * @param {(task: Task) => boolean} test
 */
const allAre = (target, test) => target.tasks.length === target.ids.length && target.tasks.every(test);

/**
 * The values of a field among the tasks that have changed lately. They are only suggestions, so a failure gives none.
 * @param {string} key as a query names it
 * @param {string} field
 * @returns {Promise<string[]>}
 */
async function recentValues(key, field) {
  const tasks = await get('tasks', { query: `has:${key} sort:updated`, fields: field, limit: 200 }).catch(() => []);
  return tasks.flatMap((/** @type {Task} */ task) => task[field]);
}

/**
 * The usual values that match a text, and then the text itself.
 * @param {string[]} values
 * @param {string} text
 * @param {(value: string) => Option} option
 */
const valuesOrText = (values, text, option) =>
  [...matching([...new Set(values)].map(option), text), ...(text && !values.includes(text) ? [option(text)] : [])];

/**
 * A menu for a field that takes any text.
 * @param {Target} target
 * @param {{field: string, noun?: string, hint: string, none: string, usual: string[] | Promise<string[]>}} spec
 */
function pickText(target, { field, noun = field, hint, none, usual }) {
  /** @type {(value: string) => Option} */
  const option = value =>
    ({ label: value || none, present: allAre(target, task => (task[field] ?? '') === value), choose: () => save(target, { [field]: value }) });
  pick({ title: `Set the ${noun} of ${nameOf(target)}`, hint, options: async text => valuesOrText([...await usual, ''], text, option) });
}

/** @param {Target} target */
export const pickAssignee = target => pickText(target, {
  field: 'assignee', hint: 'A name', none: 'Nobody', usual: recentValues('assignee', 'assignee').then(names => [session.actor, ...names]),
});

/** @param {Target} target */
export const pickType = target => pickText(target, {
  field: 'type', hint: 'Any word', none: 'No type', usual: recentValues('type', 'type').then(types => [...types, 'bug', 'feature', 'chore']),
});

/** @param {Target} target */
export const pickDue = target => pickText(target, {
  field: 'due', noun: 'due date', hint: 'A date such as 2030-01-31, a weekday, or 2w', none: 'No date', usual: ['today', 'tomorrow', 'friday'],
});

/** @param {Target} target */
export const pickEstimate = target =>
  pickText(target, { field: 'estimate', hint: 'Points, or a time such as 4h', none: 'No estimate', usual: ['1', '2', '3', '5', '8'] });

/** @param {Target} target */
export function pickPriority(target) {
  const options = Object.entries(priorities).map(([label, priority]) =>
    ({ label, present: allAre(target, task => task.priority === priority), choose: () => save(target, { priority }) }));
  pick({ title: `Set the priority of ${nameOf(target)}`, options: text => matching(options, text) });
}

/** Adds a label, or takes off one that all the tasks have. @param {Target} target */
export function pickLabel(target) {
  const usual = recentValues('label', 'labels').then(labels => [...target.tasks.flatMap(task => task.labels ?? []), ...labels]);
  /** @type {(label: string) => Option} */
  const option = label => {
    const present = target.tasks.length > 0 && target.tasks.every(task => task.labels?.includes(label));
    // In new text, commas separate labels, as they do in a flag.
    const choose = async () => save(target, { [present ? 'remove-label' : 'add-label']: (await usual).includes(label) ? [label] : label });
    return { label, present, choose };
  };
  pick({ title: `Label ${nameOf(target)}`, hint: 'A label to add or take off', options: async text => valuesOrText(await usual, text, option) });
}

/** @param {Target} target */
export function pickPhase(target) {
  const options = Promise.all([get('plans'), get('phases')]).then(([plans, phases]) => plans.flatMap(plan => [
    { label: plan.title, choose: () => save(target, { plan: plan.id }) },
    ...phases.filter(phase => phase.plan_id === plan.id).map(phase => ({
      label: `${plan.title} / ${phase.title}`,
      present: allAre(target, task => task.phase_id === phase.id),
      choose: () => save(target, { phase: phase.id }),
    })),
  ]));
  pick({ title: `Move ${nameOf(target)}`, hint: 'A plan or a phase', options: async text => matching(await options, text) });
}

/**
 * A menu of the tasks that a number or some words find.
 * @param {string} title
 * @param {(id: number) => unknown} choose
 */
export function pickTask(title, choose) {
  const options = async (/** @type {string} */ text) => {
    const id = text.match(/^#?(\d+)$/)?.[1];
    const words = text.split(/\s+/).filter(Boolean).map(word => JSON.stringify(word)).join(' ');
    const tasks = await get('tasks', { query: id ? `id:${id}` : `${words} sort:updated`, limit: 20 });
    return tasks.map((/** @type {Task} */ task) => ({ label: `#${task.id} ${task.title}`, mark: dot(task.status), choose: () => choose(task.id) }));
  };
  pick({ title, hint: 'A number, or words of its title', options });
}

/** The field for the reason that new terms need, once a task has been claimed. @param {{claimed_by: string, fenced?: string[]}} task */
export const reasonFields = task =>
  (task.claimed_by || task.fenced?.length ? [{ name: 'reason', label: 'Reason, if its terms change: that voids its approval and evidence' }] : []);

/**
 * Picks out the values that differ from those that a form began with.
 * @param {import('./act.js').Field[]} fields
 * @param {Record<string, string>} values
 */
export function changesIn(fields, values) {
  const shown = (/** @type {import('./act.js').Field} */ { value = '', long }) => value.replace(/\r\n?|\n/g, long ? '\n' : '');
  return Object.fromEntries(fields.filter(field => values[field.name] !== shown(field)).map(({ name }) => [name, values[name]]));
}

/** Edits the texts of one task. @param {Target} target */
export async function editTexts({ ids: [id] }) {
  const { data: task, commit } = await ask(`tasks/${id}`, { bare: true });
  const fields = [
    { name: 'title', label: 'Title', value: task.title, required: true },
    { name: 'description', label: 'Description', value: task.description, long: true },
    { name: 'acceptance', label: 'Acceptance', value: task.acceptance, long: true },
    ...reasonFields(task),
  ];
  prompt({ title: `Edit #${id}`, fields, verb: 'Save', submit: values => save({ ids: [id], read: commit }, changesIn(fields, values)) });
}

/**
 * The button that adds a task, to the plan and the phase that the page shows.
 * @param {{slug: string, title: string, id: number}[]} plans
 * @param {{plan?: string, phase?: string}} query
 */
export function createButton(plans, { plan, phase }) {
  const here = plans.find(each => each.slug === plan || String(each.id) === plan)?.slug ?? 'inbox';
  const others = plans.filter(each => each.slug !== 'inbox').map(each => [each.slug, each.title]);
  const fields = /** @type {import('./act.js').Field[]} */ ([
    { name: 'title', label: 'Title', required: true },
    { name: 'description', label: 'Description', long: true },
    { name: 'plan', label: 'Plan', value: here, options: [['inbox', 'Inbox'], ...others] },
    { name: 'priority', label: 'Priority', value: 'normal', options: Object.keys(priorities).map(name => [name, name]) },
    { name: 'assignee', label: 'Assignee', suggestions: [session.actor] },
    { name: 'labels', label: 'Labels, with commas between' },
  ]);
  const submit = (/** @type {Record<string, string>} */ values) =>
    change('task create', { ...values, phase: values.plan === here ? phase : null },
      task => ['Added ', h('a', { href: href(`task/${task.id}`) }, `#${task.id}`), '.']);
  return canWrite() && button('New task', () => prompt({ title: 'New task', fields, verb: 'Add', submit }), { hotkey: 'c', look: 'primary' });
}
