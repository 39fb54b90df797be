import assert from 'node:assert/strict';
import type { Entity } from '@backstage/catalog-model';
import type { JsonObject } from '@backstage/types';
import type { CheckList } from 'backstage-plugin-data-refresh-common';
import type { Database } from '../../rig/Database';
import { dashboard, nameOf } from '../../rig/entities';
import { SCHEMA, type Portal } from '../../rig/Portal';
import { waitFor } from '../../rig/waitFor';
import { checkName, REGIONS, TABLES, type Contender, type Kind } from './suite';

/** A dashboard for each table, whose runs only check. */
export const DASHBOARDS: Entity[] = TABLES.map((table, index) => {
  const checks: Record<Kind, JsonObject> = {
    unique: { table, grain: ['id'] },
    complete: { table, unknown: { column: 'customer', max: 0 } },
    fresh: { table, freshness: { column: 'sold_at', within: '24h' } },
    positive: {
      threshold: { sql: `select min(amount) from ${table}`, min: 0 },
    },
    known: {
      sql: `select * from ${table} where region not in ('${REGIONS.join("', '")}')`,
    },
  };
  return dashboard(index, {
    source: 'warehouse',
    checks: Object.entries(checks).map(([kind, check]) => ({
      name: checkName(table, kind),
      ...check,
    })),
  });
});

/** From the first Run now until the last results are stored. */
export function inPortal(portal: Portal, database: Database): Contender {
  const paths = TABLES.map(
    (_, i) => `/dashboards/resource/default/${nameOf(i)}`,
  );
  return async () => {
    const start = Date.now();
    await Promise.all(paths.map(path => portal.call('POST', `${path}/runs`)));
    const end = await waitFor('the checks', () =>
      database.number(
        `select case when count(*) = count(finished_at) then max(finished_at) end from ${SCHEMA}.runs`,
      ),
    );
    const lists = await Promise.all(
      paths.map(path => portal.call<CheckList>('GET', `${path}/checks`)),
    );
    const outcomes = lists
      .flatMap(({ items }) => items)
      .map(({ name, state, message, checkedAt }) => {
        assert.ok(
          state === 'passed' || state === 'failed',
          `${name}: ${message}`,
        );
        assert.ok(Date.parse(checkedAt!) >= start, `${name} did not run`);
        return [name, state === 'passed'];
      });
    return {
      seconds: (end - start) / 1000,
      outcomes: Object.fromEntries(outcomes),
    };
  };
}
