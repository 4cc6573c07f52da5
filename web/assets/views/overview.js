import { get } from '../lib/api.js';
import { concern } from '../lib/concerns.js';
import { h } from '../lib/dom.js';
import { number, subject, sum, words } from '../lib/format.js';
import { agent, command, count, dot, empty, hasEnded, more, noPlans, panel, planRow, taskRow, when } from '../lib/parts.js';
import { href, hrefOf } from '../lib/route.js';

const concernNames = {
  conflict: 'Conflicts',
  question: 'Questions',
  capped: 'Rejected too often',
  blocker: 'Open blockers',
  blocked: 'Blocked tasks',
  stranded: 'Waiting for abandoned tasks',
  stale: 'Stale claims',
  rejected: 'Rejected plans',
  review: 'Reviews waiting',
  issue: 'Major issues',
  draft: 'Draft plans',
  phase: 'Phases with no task left',
  land: 'Work to land',
  pull: 'Pull requests',
  close: 'Plans to close',
  unpublished: 'Unpublished writes',
};

const shownPlans = 6;

export default async function overview(route) {
  const [status, concerns, lanes, activity] = await Promise.all([route.status, route.attention, get('board', { limit: 8 }), get('activity', { limit: 10 })]);
  if (status.plans.length === 0 && concerns.length === 0) return { title: 'Overview', body: noPlans() };
  const working = lanes.find(lane => lane.name === 'in_progress');
  return {
    title: 'Overview',
    body: [
      h('div.tiles', lanes.map(tile)),
      h('div.columns.even', h('div', attentionPanel(concerns)), h('div', plansPanel(status.plans), workingPanel(working), activityPanel(activity))),
    ],
  };
}

const tile = lane => h('a.tile', { href: href('board', { lane: lane.name }) }, h('strong', number(lane.total)), h('span', dot(lane.name), words(lane.name)));

function attentionPanel(groups) {
  if (groups.length === 0) return panel('Needs a person', empty('Nothing needs you.', 'No verdict, answer or landing waits for a person.'));
  return panel(['Needs a person', count(sum(groups.map(group => group.total)))], groups.map(concernGroup));
}

function concernGroup({ kind, total, concerns }) {
  return h('div.concerns', { 'data-key': kind, class: kind },
    h('h3', dot(kind), concernNames[kind], count(total)),
    concerns.map(c => concern(c, kind)),
    total > concerns.length && more(`${number(total - concerns.length)} more`, { concerns: concerns.length * 10 }));
}

function plansPanel(plans) {
  const live = plans.filter(plan => !hasEnded(plan));
  return panel(['Plans', count(live.length)],
    live.length ? live.slice(0, shownPlans).map(planRow) : empty('Every plan has ended.'),
    plans.length > Math.min(live.length, shownPlans) && h('a.more', { href: href('plans') }, plans.length === 1 ? 'See the plan' : `All ${number(plans.length)} plans`));
}

const workingPanel = ({ name, total, tasks }) =>
  panel(['In progress', count(total)],
    total ? tasks.map(taskRow) : empty('Nobody is at work.', ['An agent takes a task with ', command('stint task next')]),
    total > tasks.length && h('a.more', { href: href('board', { lane: name }) }, `${number(total - tasks.length)} more`));

const activityPanel = activity =>
  panel('Latest changes', activity.map(change =>
    h('a.row', { href: hrefOf(change), 'data-item': true, 'data-key': change.commit }, h('span.title', subject(change.subject)), agent(change.actor), when(change.at))));
