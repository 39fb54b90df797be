import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import type { Summary } from 'backstage-plugin-data-refresh-common';
import { pickBy } from 'lodash';
import { Database } from '../rig/Database';
import { DbtProject, type BuildFiles } from '../rig/DbtProject';
import { OWN_GROUPS } from '../rig/entities';
import { Portal, SCHEMA } from '../rig/Portal';
import { waitFor } from '../rig/waitFor';
import { percentile, type Figure } from './Figure';
import { timeReads } from './timeReads';

const ROUNDS = 5;
const BROKEN = 'm0';

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The least that anything must do: parse the files, and insert a row for each result. */
async function parseAndInsert(
  database: Database,
  files: BuildFiles,
): Promise<void> {
  JSON.parse(files.manifest);
  const { results } = JSON.parse(files.results);
  await database.query(
    'insert into results select * from json_populate_recordset(null::results, $1)',
    [
      JSON.stringify(results, [
        'unique_id',
        'status',
        'message',
        'timing',
        'started_at',
        'completed_at',
      ]),
    ],
  );
}

async function post(portal: Portal, files: BuildFiles): Promise<void> {
  for (const file of [files.results, files.manifest]) {
    const response = await portal.postArtifact(file);
    assert.ok(response.ok, await response.text());
  }
}

async function shows(
  portal: Portal,
  expected: Record<string, number>,
): Promise<boolean> {
  const { counts } = await portal.call<Summary>('GET', '/summary');
  return isDeepStrictEqual(pickBy(counts), expected);
}

/** How soon a posted build of a discovered project shows in every verdict, on the real catalog. */
export async function* dbtBuild(scale: number): AsyncIterable<Figure> {
  const project = new DbtProject(1500 * scale, 400 * scale);
  const { size } = project;
  await using database = await Database.create('plugin');
  await database.query(
    'create table results (unique_id text, status text, message text, timing json)',
  );
  const shop = {
    type: 'dbt',
    owner: OWN_GROUPS[0],
    schedule: { times: ['06:00'] },
  };
  await using portal = await Portal.start({
    database,
    // The catalog's rounds would fall into some measurements and not others.
    config: {
      dataRefresh: { projects: { shop } },
      catalog: { processingInterval: { hours: 1 } },
    },
  });

  const healthy = { up_to_date: size };
  const importMs = await timed(async () => {
    await post(portal, project.build());
    await waitFor(`${size} entities`, () => shows(portal, healthy), {
      seconds: 1200,
      everyMs: 1000,
    });
  });
  const below = project.below(BROKEN).size;
  const builds = [
    { name: 'A good build', expected: healthy },
    {
      name: `A build with ${below} below a failure`,
      broken: BROKEN,
      expected: {
        failing: 1,
        upstream_problem: below,
        up_to_date: size - below - 1,
      },
    },
    { name: 'Its repair', expected: healthy },
  ].map(build => ({ ...build, times: [] as number[] }));
  const floors: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const { broken, expected, times } of builds) {
      const files = project.build(broken);
      floors.push(await timed(() => parseAndInsert(database, files)));
      times.push(
        await timed(async () => {
          await post(portal, files);
          assert.ok(await shows(portal, expected), 'A verdict is wrong.');
        }),
      );
    }
  }
  assert.equal(
    await database.number(
      `select count(*) from ${SCHEMA}.runs join ${SCHEMA}.dashboards on dashboards.id = dashboard_id where name = $1`,
      [BROKEN],
    ),
    1 + ROUNDS * builds.length,
  );

  const floor = {
    unit: 'ms',
    beside: 'parse and bulk insert',
    baseline: percentile(floors, 50),
  } as const;
  yield { ...floor, name: `First import of ${size} entities`, value: importMs };
  for (const { name, times } of builds) {
    yield {
      ...floor,
      name: `${name}, median`,
      value: percentile(times, 50),
      target: 20,
    };
  }
  yield* timeReads(
    portal,
    { database, size },
    { setting: 'a dbt project', runs: 1, dashboard: `resource/shop/${BROKEN}` },
  );
}
