import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { DbtProject } from '../rig/DbtProject';
import type { Case } from './Trial';

const MB = 2 ** 20;
const GZIP = { 'content-encoding': 'gzip' };

/** The files are made beforehand, since that would hold up whatever times the portal. */
export function artifactCases(): Case[] {
  const models = 9000;
  const { manifest } = new DbtProject(models, 0).build();
  const macros = 'x'.repeat(Math.max(0, 200 * MB - manifest.length));
  const large = gzipSync(`{"macros":{"m":"${macros}"},${manifest.slice(1)}`);
  // Members of a gzip file are read one after the other.
  const bomb = Buffer.concat([
    gzipSync('{"macros":{"m":"'),
    ...Array(520).fill(gzipSync('x'.repeat(MB))),
  ]);
  const { results } = new DbtProject(1, 0).build();
  const withResults = (entries: string): BodyInit =>
    gzipSync(results.replace('"results":[', `"results":[${entries}`));
  const wordy = withResults(`{"message":"${'x'.repeat(MB)}"},`.repeat(65));
  const crumbs = withResults('[],'.repeat(20 * MB));
  return [
    {
      name: '200 files of results wait for a manifest, and no more',
      async check({ portal }) {
        const project = new DbtProject(1, 0);
        for (let n = 0; n < 200; n++) {
          const response = await portal.postArtifact(project.build().results);
          assert.equal((await response.json()).outcome, 'kept');
        }
        const response = await portal.postArtifact(project.build().results);
        assert.match(await response.text(), /200 files .* Post manifest/);
      },
    },
    {
      name: 'Results of over 64 MB are refused',
      mostGrowthMb: 300,
      async check({ portal }) {
        const response = await portal.postArtifact(wordy, GZIP);
        assert.match(await response.text(), /may take 64 MB/);
      },
    },
    {
      name: '60 MB of empty results are refused',
      mostGrowthMb: 300,
      async check({ portal }) {
        const response = await portal.postArtifact(crumbs, GZIP);
        assert.match(await response.text(), /objects and lists/);
      },
    },
    {
      name: 'A body that says it is over 512 MB is refused',
      mostGrowthMb: 20,
      async check({ portal }) {
        const sent = request(
          `${portal.url}/api/data-refresh/projects/shop/artifacts`,
          {
            method: 'POST',
            headers: {
              authorization: `Bearer ${portal.token}`,
              'content-length': 513 * MB,
            },
          },
        );
        sent.flushHeaders();
        const [response] = await once(sent, 'response');
        assert.match(await text(response), /may take 512 MB/);
        sent.destroy();
      },
    },
    {
      name: 'One that unpacks to over 512 MB is refused',
      mostGrowthMb: 300,
      async check({ portal }) {
        const response = await portal.postArtifact(bomb, GZIP);
        assert.equal(response.status, 413);
      },
    },
    {
      name: `A manifest of 200 MB and ${models * 4} nodes is read`,
      mostGrowthMb: 500,
      async check({ portal }) {
        const response = await portal.postArtifact(large, GZIP);
        assert.deepEqual(await response.json(), {
          type: 'manifest',
          outcome: 'recorded',
          nodes: models,
        });
      },
    },
  ];
}
