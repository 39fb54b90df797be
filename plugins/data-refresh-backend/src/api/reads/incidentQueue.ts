import { InputError } from '@backstage/errors';
import type {
  Page,
  PageQuery,
  Tier,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { map, sortBy } from 'lodash';
import {
  findClosedIncidents,
  findIncidentRecords,
  findOpenIncidents,
  type IncidentFilter,
} from '../../alerting/incidents/findIncidents';
import type { IncidentRecord } from '../../alerting/incidents/records';
import { pageAt } from './cursor';

const PAGE_SIZE = 100;

/** The ids of the dashboards whose incidents are wanted, each with its tier. */
type Wanted = Map<number, Tier>;

/** By tier, then those that nobody has acknowledged, then the oldest. */
export async function pageOfOpen(
  db: Knex,
  wanted: Wanted,
  filter: IncidentFilter,
  { cursor, limit = PAGE_SIZE }: PageQuery,
): Promise<Page<IncidentRecord>> {
  const open = (await findOpenIncidents(db, filter))
    .filter(({ dashboardId }) => wanted.has(dashboardId))
    .sort(
      (a, b) =>
        wanted.get(a.dashboardId)! - wanted.get(b.dashboardId)! ||
        Number(a.acknowledgedAt !== null) - Number(b.acknowledgedAt !== null) ||
        a.id - b.id,
    );
  const page = pageAt({ cursor, limit }, open.length, count =>
    open.slice(0, count),
  );
  const ids = map(page.items, 'id');
  const records = await findIncidentRecords(db, { id: ids });
  return { ...page, items: sortBy(records, ({ id }) => ids.indexOf(id)) };
}

function parsePlace(cursor: string): [closedAt: number, id: number] {
  const [, closedAt, id] = /^(\d{1,15})-(\d{1,15})$/.exec(cursor) ?? [];
  if (!id) {
    throw new InputError(
      'cursor: Expected the pageInfo.nextCursor of a page of closed incidents.',
    );
  }
  return [Number(closedAt), Number(id)];
}

/** The last to close first. They are not counted, since that would read them all. */
export async function pageOfClosed(
  db: Knex,
  wanted: Wanted,
  filter: IncidentFilter,
  { cursor, limit = PAGE_SIZE }: PageQuery,
): Promise<Page<IncidentRecord>> {
  const found = await findClosedIncidents(db, [...wanted.keys()], filter, {
    after: cursor === undefined ? undefined : parsePlace(cursor),
    limit: limit + 1,
  });
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    items: found.slice(0, limit),
    pageInfo: { nextCursor: last && `${last.closedAt}-${last.id}` },
  };
}
