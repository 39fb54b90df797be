import assert from 'node:assert/strict';
import { Database } from '../../rig/Database';
import { Company } from '../Company';
import type { Figure } from '../Figure';
import { inDbt } from './inDbt';
import { DASHBOARDS, inPortal } from './inPortal';
import { inSoda } from './inSoda';
import { installPeers, PeerFolder } from './PeerFolder';
import { createTables, type Contender } from './suite';

/** The same checks in the plugin, in Soda Core and in dbt, which take turns. */
export async function* checks(
  rows: number,
  runs: number,
): AsyncIterable<Figure> {
  const installed = await installPeers();
  if ('needs' in installed) {
    console.log(`Left out: checks, which needs ${installed.needs}`);
    return;
  }
  await using source = await Database.create('source');
  const expected = await createTables(source, rows);
  await using company = await Company.found(source, DASHBOARDS);
  await using portal = await company.startPortal();
  await using sodaFolder = await PeerFolder.create(installed.soda);
  await using dbtFolder = await PeerFolder.create(installed.dbt);
  const ours = inPortal(portal, company.database);
  const peers = {
    'Soda Core': await inSoda(sodaFolder, source),
    'dbt test': await inDbt(dbtFolder, source),
  };

  async function play(
    who: string,
    contender: Contender,
  ): ReturnType<Contender> {
    const result = await contender();
    assert.deepEqual(
      result.outcomes,
      expected,
      `${who} found other failures than those planted`,
    );
    return result;
  }

  // In round 0 Python compiles its packages, dbt parses its project, and the plugin starts its children.
  for (let round = 0; round <= runs; round++) {
    const { seconds: value } = await play('The plugin', ours);
    const name = `${Object.keys(expected).length} checks on tables of ${rows} rows`;
    for (const [peer, contender] of Object.entries(peers)) {
      const { seconds, onceStarted } = await play(peer, contender);
      if (round > 0) {
        const figure = { name, unit: 's', value } as const;
        yield { ...figure, beside: peer, baseline: seconds, target: 0.5 };
        yield {
          ...figure,
          beside: `${peer} once started`,
          baseline: onceStarted!,
        };
      }
    }
  }
}
