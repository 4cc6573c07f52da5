import { get } from '../lib/api.js';
import { legend } from '../lib/axis.js';
import { filters, menu, planMenu } from '../lib/controls.js';
import { find, h, svg } from '../lib/dom.js';
import { isolate, plural, words } from '../lib/format.js';
import { arrange, components } from '../lib/layout.js';
import { command, empty, heading, taskNumber } from '../lib/parts.js';
import { amend, href } from '../lib/route.js';

const box = { width: 188, height: 44 };
const cell = { width: 228, height: 54 };

export default async function graphView({ query, status }) {
  const { plan, task, finished } = query;
  const [{ plans }, graph] = await Promise.all([status, get('graph', { plan, task, finished, limit: query.limit })]);
  const canvas = drawings => h('section.panel.canvas.scroller', h('div.graphs', { style: { zoom: Number(query.zoom) || 1 } }, drawings));
  return {
    title: 'Graph',
    body: [
      heading(task ? `Around task ${task}` : 'Dependencies',
        filters(
          planMenu(query, plans),
          menu('finished', 'Tasks', query, [['', 'Unfinished tasks'], ['true', 'All tasks']]),
          menu('zoom', 'Zoom', query, [['', '100%'], ['0.7', '70%'], ['0.4', '40%'], ['0.2', '20%']]))),
      graph.nodes.length > 0 && [summary(graph, query), canvas(taskGraphs(graph, Number(task))), key()],
      !task && graph.phases.length > 0 && canvas(phaseGraphs(graph.phases)),
      graph.nodes.length + graph.phases.length === 0 && empty(`No ${finished ? '' : 'unfinished '}task waits for another.`, command('stint task dep add ID --on ID')),
    ],
    drawn: revealTask,
  };
}

/** Brings the task that the address names into view, on arrival. After that, and on coming back, the place is the reader's. */
function revealTask() {
  const node = find('.node[aria-current]');
  const focused = document.activeElement;
  if (!node || find('#view').dataset.drawn === location.hash || focused.matches('.node')) return;
  node.scrollIntoView({ block: 'center', inline: 'center' });
  if (!focused.closest('.filters')) node.focus({ preventScroll: true });
}

const key = () => legend(['critical', 'critical path'], ...['todo', 'in_progress', 'review', 'blocked', 'done'].map(status => [status, words(status)]));

function summary({ nodes, critical_length, omitted, unlinked }, { task }) {
  if (task) return h('p.summary', h('a', { href: amend({ task: null }) }, 'Show the whole graph'));
  return h('p.summary',
    critical_length > 0 && [h('strong', `The critical path is ${plural(critical_length, 'task')} long.`), ' '],
    'A task waits for those on its left. ',
    unlinked > 0 && `Left out: ${plural(unlinked, 'task')} without dependencies. `,
    omitted > 0 && h('a', { href: amend({ limit: nodes.length * 3 }) }, `Show more (${plural(omitted, 'task')} left).`));
}

function taskGraphs({ nodes, edges, critical_path: path }, focus) {
  // The path can go on from one phase to the next where no edge joins the tasks.
  const joined = new Set(edges.filter(edge => edge.critical).map(edge => edge.to));
  const bridges = focus ? [] : path.slice(1).map((to, i) => ({ from: path[i], to, critical: true, bridge: true })).filter(edge => !joined.has(edge.to));
  const isCritical = part => part.nodes.some(node => node.critical);
  return components(nodes, [...edges, ...bridges]).sort((a, b) => isCritical(b) - isCritical(a)).map(part =>
    drawing(part, 'task', task => taskNumber(task.id), focus));
}

function phaseGraphs(phases) {
  const shown = new Set(phases.map(phase => phase.id));
  const edges = phases.flatMap(({ id, depends_on = [] }) => depends_on.filter(from => shown.has(from)).map(from => ({ from, to: id })));
  return components(phases, edges).map(part => drawing(part, 'phase', () => h('span.id', 'Phase')));
}

/**
 * @param {{nodes: any[], edges: any[]}} part
 * @param {'task' | 'phase'} noun what its nodes are
 * @param {(node: any) => Node} prefix what stands before a node's title
 * @param {number} [focus] the id of the node to mark
 */
function drawing(part, noun, prefix, focus) {
  const at = new Map([...arrange(part)].map(([id, { column, row }]) => [id, { x: column * cell.width, y: row * cell.height }]));
  const places = [...at];
  const size = { width: Math.max(...places.map(([, p]) => p.x)) + box.width, height: Math.max(...places.map(([, p]) => p.y)) + box.height };
  const nodes = part.nodes.toSorted((a, b) => at.get(a.id).x - at.get(b.id).x || at.get(a.id).y - at.get(b.id).y);
  return h('div.graph', { style: pixels(size) },
    svg('svg', { ...size, 'aria-hidden': 'true' }, part.edges.toSorted((a, b) => Number(!!a.critical) - Number(!!b.critical)).map(edge =>
      svg('path.edge', { class: [edge.critical && 'critical', edge.bridge && 'bridge'], d: curve(at.get(edge.from), at.get(edge.to)) }))),
    nodes.map(node => {
      const { x: left, y: top } = at.get(node.id);
      return h('a.node', {
        href: href(`${noun}/${node.id}`), title: `${isolate(node.title)} (${node.given_up ? 'its plan has ended' : words(node.status)})`,
        'aria-current': node.id === focus && 'true', 'data-item': true, 'data-key': `${noun}-${node.id}`,
        class: [node.given_up ? 'abandoned' : node.status, node.critical && 'on-path'], style: pixels({ ...box, left, top }),
      }, h('span', prefix(node), ' ', h('bdi', node.title)));
    }));
}

const pixels = lengths => Object.fromEntries(Object.entries(lengths).map(([name, n]) => [name, `${n}px`]));

/** An edge that skips columns runs in the gap between two rows, so that it never seems to touch a node there. */
function curve(from, to) {
  const gap = cell.width - box.width;
  const bend = (x, y1, y2) => `C${x + gap / 2} ${y1} ${x + gap / 2} ${y2} ${x + gap} ${y2}`;
  const [x, y1, y2] = [from.x + box.width, from.y + box.height / 2, to.y + box.height / 2];
  if (to.x - from.x <= cell.width) return `M${x} ${y1}${bend(x, y1, y2)}`;
  const channel = from.y + (box.height + cell.height) / 2;
  return `M${x} ${y1}${bend(x, y1, channel)}H${to.x - gap}${bend(to.x - gap, channel, y2)}`;
}
