import type { Knex } from 'knex';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { hashOf } from '../../platform/hashOf';
import type { Build, NodeResult } from './Build';
import type { Outline } from './Outline';

const { text, number, json, oneOf } = column;

/** Written under the project's lock, apart from `deliveredRevision`. */
export const dbtProjectsTable = new Table('dbt_projects', {
  project: text,
  /** Of production's newest manifest. */
  outline: json<Outline>().orNull,
  /** Production's, once there have been results. */
  target: json<{ name?: string }>().orNull,
  /** The last commands that were seen not to be production's, each with the reason. */
  otherBuilds: json<[string, string][]>(),
  /** Rises with each change that the entities are to hear of. */
  revision: number,
  deliveredRevision: number,
});

export type DbtProjectRecord = RecordOf<typeof dbtProjectsTable>;

/** An id that PostgreSQL can store and index. */
export const STORABLE_ID = /^[^\p{Cc}\p{Cs}]{1,500}$/u;

/** A test's id has its arguments in it, so it may be of any length. */
export function keyOfSubject(subject: string): string {
  return STORABLE_ID.test(subject) ? subject : hashOf(subject);
}

/** Each node's newest result of each outcome, so that the order of posts cannot matter. */
export const resultsTable = new Table('dbt_results', {
  project: text,
  /** From `keyOfSubject`. */
  subject: text,
  outcome: oneOf<NodeResult['outcome']>(),
  at: number,
  result: json<NodeResult>(),
});

/** Results that wait for a manifest to show that they are production's. */
export const waitingTable = new Table('dbt_waiting', {
  project: text,
  /** Tells a repeat from another file of the same command. */
  hash: text,
  at: number,
  build: json<Build>(),
});

/** The hash of what each entity was last given. */
export const deliveriesTable = new Table('dbt_deliveries', {
  dashboardId: number,
  hash: text,
});

export async function getDbtProject(
  db: Knex,
  project: string,
): Promise<DbtProjectRecord> {
  const [record] = await dbtProjectsTable.find(db, { project });
  return record ?? dbtProjectsTable.create({ project, otherBuilds: [] });
}
