import { h } from './dom.js';
import { code } from './parts.js';
import { amend } from './route.js';

/** @param {string} at */
export const pastBanner = at =>
  h('p.banner', { 'data-key': 'past' }, 'This is the project as it was at ', code(at), '. ', h('a', { href: amend({ at: null }) }, 'Back to the present'));
