import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { ownerCrumbs } from '../lib/owner.js';
import { agent, badge, code, empty, heading, listPanel, panel, row, when } from '../lib/parts.js';
import { prose } from '../lib/prose.js';
import { amend } from '../lib/route.js';

export default async function artifactView({ id, query, status }) {
  const artifact = await get(`artifacts/${id}`, { version: query.version, html: true });
  return {
    title: artifact.title,
    body: [
      await ownerCrumbs(artifact, await status),
      heading(artifact.title, badge('type', artifact.type)),
      h('div.columns',
        h('div', panel(`Version ${artifact.version}`, prose(artifact, 'body') ?? empty('This artifact is a file in the repository.', code(artifact.path)))),
        h('aside', listPanel('Versions', artifact.versions.toReversed(), ({ version, author, at }) =>
          row(amend({ version }), h('span.title', `Version ${version}`), agent(author), when(at))))),
    ],
  };
}
