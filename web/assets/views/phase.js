import { get } from '../lib/api.js';
import { decisionsPanel, stepsOf } from '../lib/concerns.js';
import { h } from '../lib/dom.js';
import { number } from '../lib/format.js';
import { agent, badge, code, command, count, crumbs, empty, facts, heading, listPanel, more, panel, progress, taskRow, when } from '../lib/parts.js';
import { prose } from '../lib/prose.js';
import { artifactsPanel, gatesPanel, obstacle, pullLink, reviewsPanel } from '../lib/records.js';
import { href } from '../lib/route.js';

export default async function phaseView({ id, query, status }) {
  const [phase, standing, gates, artifacts, { plans }] = await Promise.all([
    get(`phases/${id}`, { html: true }), get(`phases/${id}/standing`), get(`phases/${id}/gates`),
    get('artifacts', { phase: id, limit: 50 }), status,
  ]);
  const plan = plans.find(p => p.id === phase.plan_id);
  const concerns = standing.concerns ?? [];
  const offered = concerns.flatMap(stepsOf);
  return {
    title: phase.title,
    body: [
      crumbs(['plans', 'Plans'], [`plan/${plan.slug}`, plan.title]),
      heading(phase.title, badge(phase.status), phase.capped && badge('capped'), standing.held && badge('blocked', 'held'),
        h('span.links', h('a', { href: href('board', { plan: plan.slug, phase: phase.id }) }, 'Board'))),
      progress(phase.task_counts_by_status, phase.status !== 'done' || standing.held),
      h('div.columns',
        h('div',
          decisionsPanel(concerns),
          listPanel('Between this and its landing', phase.landing?.filter(o => !offered.includes(o.fix)), o => obstacle(o, `phase/${phase.id}`)),
          phase.description ? panel('Description', prose(phase, 'description')) : null,
          listPanel('Acceptance', phase.acceptance, criterion => h('p.entry', { dir: 'auto' }, criterion)),
          gatesPanel(gates),
          tasksPanel(phase, Number(query.limit) || 200)),
        h('aside',
          panel('About', facts(
            ['Phase', String(phase.id)], ['Created', when(phase.created_at)], ['Reviewed by', agent(phase.reviewed_by)],
            ['Landed as', standing.commits?.map(commit => code(commit.slice(0, 12)))],
            ['Pull request', phase.pull_request && pullLink(phase.pull_request)],
            ['Rejections', phase.review_round && `${phase.review_round} of ${phase.max_review_rounds}`],
            ['Waits for', phase.depends_on.map(dep => h('a', { href: href(`phase/${dep}`) }, `phase ${dep}`))])),
          reviewsPanel(phase.reviews),
          artifactsPanel(artifacts))),
    ],
  };
}

const tasksPanel = ({ id, tasks }, limit) =>
  panel(['Tasks', count(tasks.length)],
    tasks.length ? tasks.slice(0, limit).map(taskRow) : empty('This phase has no tasks yet.', command(`stint task create "Title" --phase ${id}`)),
    tasks.length > limit && more(`${number(tasks.length - limit)} more`, { limit: limit * 5 }));
