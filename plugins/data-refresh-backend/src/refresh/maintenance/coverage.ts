import type { Knex } from 'knex';
import {
  findDashboards,
  operatorsOf,
  type DashboardRecord,
} from '../../verdict/dashboards/DashboardRecord';
import { findSourcesOfChecks } from '../checks/CheckRecord';

/** What a window applies to. */
export interface Coverage {
  /** Those that a request named. They are kept by id, so that the window does not pass to another team that takes the ref. */
  dashboardIds: number[];
  /** The refs that the config names. */
  entities: string[];
  sources: string[];
  owners: string[];
  /**
   * The maker and their groups, if a user made it. It covers only what those
   * operate, so it never comes to hold back another team's alerts.
   */
  makerRefs: string[] | null;
}

const FIELDS = [
  'id',
  'entityRef',
  'source',
  'owner',
  'projectOwner',
  'operators',
] as const;

/** A dashboard, with the sources that its refresh and its checks read. */
export type Candidate = Pick<DashboardRecord, (typeof FIELDS)[number]> & {
  sources: string[];
};

/** Without `ids`, every dashboard. */
export async function findCandidates(
  db: Knex,
  ids?: number[],
): Promise<Candidate[]> {
  const dashboards = await findDashboards(db, ids && { id: ids }, ...FIELDS);
  const ofChecks = await findSourcesOfChecks(db, ids);
  return dashboards.map(each => ({
    ...each,
    sources: [each.source ?? [], ofChecks.get(each.id) ?? []].flat(),
  }));
}

/** Gives the test of whether a window covers a dashboard. */
export function coveredBy(
  { makerRefs, ...named }: Coverage,
  admins: string[],
): (candidate: Candidate) => boolean {
  const ids = new Set(named.dashboardIds);
  const entities = new Set(named.entities);
  const sources = new Set(named.sources);
  const owners = new Set<string | null>(named.owners);
  const maker = new Set<string | null>(makerRefs);
  const isUnlimited = !makerRefs || admins.some(ref => maker.has(ref));
  return candidate =>
    (ids.has(candidate.id) ||
      entities.has(candidate.entityRef) ||
      owners.has(candidate.owner) ||
      candidate.sources.some(source => sources.has(source))) &&
    (isUnlimited || operatorsOf(candidate).some(ref => maker.has(ref)));
}
