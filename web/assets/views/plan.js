import { get } from '../lib/api.js';
import { decisionsPanel } from '../lib/concerns.js';
import { h } from '../lib/dom.js';
import { agent, badge, code, crumbs, facts, heading, listPanel, panel, planBadge, planProgress, tabBar, table, when } from '../lib/parts.js';
import { prose } from '../lib/prose.js';
import { artifactsPanel, note, pullLink, reviewsPanel } from '../lib/records.js';
import { href } from '../lib/route.js';
import { changelog, changeMap } from './plan_changes.js';
import { phasePanels } from './plan_phases.js';

const tabs = {
  '': { label: 'Phases', build: summary },
  changelog: { label: 'Changelog', build: changelog },
  changes: { label: 'Change map', build: changeMap },
};

export default async function planView({ id, tab = '', query }) {
  const plan = await get(`plans/${id}`, { html: true });
  const views = Object.entries({ board: 'Board', graph: 'Graph', timeline: 'Timeline', burnup: 'Burn-up' });
  return {
    title: plan.title,
    body: [
      crumbs(['plans', 'Plans']),
      heading(plan.title, planBadge(plan), h('span.links', views.map(([view, label]) => h('a', { href: href(view, { plan: plan.slug }) }, label)))),
      planProgress(plan),
      tabBar(`plan/${id}`, tab, tabs),
      await (tabs[tab] ?? tabs['']).build(plan, query),
    ],
  };
}

async function summary(plan, query) {
  const [standing, artifacts, decisions] = await Promise.all([
    get(`plans/${plan.id}/standing`), get('artifacts', { plan: plan.id, limit: 50 }), get('notes', { plan: plan.id, limit: 20, html: true }),
  ]);
  return h('div.columns',
    h('div',
      decisionsPanel(standing.concerns ?? []),
      plan.description ? panel('Goal', prose(plan, 'description')) : null,
      verdictsPanel(plan),
      phasePanels(plan, standing.phases ?? [], query)),
    h('aside',
      panel('About', facts(
        ['Slug', code(plan.slug)], ['Author', agent(plan.created_by)], ['Created', when(plan.created_at)],
        ['Approved', plan.approved_at && when(plan.approved_at)], ['Task review', plan.review], ['Evidence', plan.evidence],
        ['Pull requests', plan.pull_requests?.map(pullLink)], ['Ended because', plan.outcome_reason])),
      reviewsPanel(plan.reviews?.filter(review => review.body), 'What reviewers said'),
      listPanel('Decisions', decisions, note),
      artifactsPanel(artifacts)));
}

/** A row for each perspective, and a column for each round. */
function verdictsPanel({ verdicts, reviews = [], review_round: latest, status }) {
  if (verdicts.length === 0) return null;
  const earlier = Array.from({ length: status === 'draft' ? latest : Math.max(latest - 1, 0) }, (_, i) => i + 1).slice(-4);
  const past = (perspective, round) => {
    const review = reviews.findLast(r => r.round === round && r.perspective === perspective);
    return review ? badge(review.verdict) : h('span.muted', '–');
  };
  return panel('Verdicts', table(
    ['Perspective', ...earlier.map(round => `Round ${round}`), status === 'draft' ? 'Next round' : `Round ${latest}`, 'By', 'When'],
    verdicts.map(v => [v.perspective, ...earlier.map(round => past(v.perspective, round)), badge(v.verdict), agent(v.by), v.at && when(v.at)])));
}
