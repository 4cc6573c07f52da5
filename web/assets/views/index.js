// The views, by the first part of their address. All are loaded at the start, so none is missing when the server is away.

import artifact from './artifact.js';
import board from './board.js';
import burnup from './burnup.js';
import graph from './graph.js';
import match from './match.js';
import note from './note.js';
import overview from './overview.js';
import phase from './phase.js';
import plan from './plan.js';
import plans from './plans.js';
import runs from './runs.js';
import search from './search.js';
import task from './task.js';
import tasks from './tasks.js';
import timeline from './timeline.js';

/**
 * What a view is given: its route, and promises of two answers that the frame needs anyway.
 * @typedef {import('../lib/route.js').Route & {status: Promise<any>, attention: Promise<any>}} Request
 */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {unknown} body
 * @property {() => void} [drawn] called each time that the body is in the document
 */

/** @type {Record<string, (request: Request) => Promise<Page>>} */
export const views = {
  overview,
  plans,
  plan,
  phase,

  board,
  task,
  tasks,

  artifact,
  note,

  graph,
  timeline,
  burnup,
  search,
  match,

  runs,
};
