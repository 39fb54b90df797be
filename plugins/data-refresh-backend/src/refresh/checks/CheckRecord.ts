import {
  readsData,
  type Check,
  type CheckResult,
  type CheckState,
  type Column,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { anyOf } from '../../platform/database/dialect';
import { Table, type Row } from '../../platform/database/Table';
import type { Origin } from '../../query/sources/Source';

/** The rows behind a result: the first few, and how many there are. */
export interface Evidence {
  columns: Column[];
  rows: Record<string, unknown>[];
  totalRows: number;
}

/** What a check found. The message holds none of the data, since anyone may see it. */
export interface Finding {
  state: CheckState;
  message: string;
  detail?: string;
  evidence?: Evidence;
  /** The source that it could not connect to. */
  outageOf?: string;
}

export interface Judgement extends Finding {
  sql: string[];
  /** The sources that the evidence and detail came from. */
  origins: Origin[];
  unpublished?: boolean;
}

/** As much of a check as its state at a given time follows from. */
export interface CheckFacts {
  dashboardId: number;
  name: string;
  severity: Check['severity'];
  maxAge: number | null;
  /** When it wants to run apart from a refresh. */
  dueAt: number | null;
  /** On its own schedule: when its result is too old to go by. */
  expiresAt: number | null;
  state: CheckState;
  checkedAt: number | null;
}

/** A test that another tool runs and reports, and that no definition declares. */
export type ReportedDefinition = Omit<Check, 'rule'> & {
  rule: { kind: 'reported' };
};

export interface CheckRecord extends CheckFacts {
  position: number;
  hash: string;
  definition: Check | ReportedDefinition;
  /** The dashboard's source and location, when it declared this check. */
  ownSource: string;
  location: string;
  /** Counts the changes to its result, to tell which of two runs saw the newer. */
  revision: number;
  result: Judgement | null;
  history: CheckResult['history'];
}

const FACTS = {
  dashboardId: 'number',
  name: 'text',
  severity: 'text',
  maxAge: 'number',
  dueAt: 'number',
  expiresAt: 'number',
  state: 'text',
  checkedAt: 'number',
} as const;

const factsTable = new Table<CheckFacts>(FACTS);

export const checksTable = new Table<CheckRecord>({
  ...FACTS,
  position: 'number',
  hash: 'text',
  definition: 'json',
  ownSource: 'text',
  location: 'text',
  revision: 'number',
  result: 'json',
  history: 'json',
});

function selectChecks(db: Knex, dashboardIds: number[]): Knex.QueryBuilder {
  return db('checks')
    .where(anyOf(db, 'dashboard_id', dashboardIds))
    .orderBy(['dashboard_id', 'position']);
}

export async function getChecks(
  db: Knex,
  dashboardIds: number[],
): Promise<CheckRecord[]> {
  const rows: Row[] = await selectChecks(db, dashboardIds);
  return rows.map(checksTable.fromRow);
}

/** Leaves out definitions and evidence, which can be large. */
export async function getCheckFacts(
  db: Knex,
  dashboardIds: number[],
): Promise<CheckFacts[]> {
  const rows: Row[] = await selectChecks(db, dashboardIds).select(
    factsTable.columnNames,
  );
  return rows.map(factsTable.fromRow);
}

/** The source whose `maxParallel` a check counts against when it runs by itself. */
export function queueOf({ definition, ownSource }: CheckRecord): string {
  return definition.source ?? ownSource;
}

export function unjudged(
  name: string,
  cause: string,
  detail?: string,
): Finding {
  return {
    state: 'error',
    message: `Check "${name}" could not be judged. ${cause}`,
    detail,
  };
}

export function goesWithRuns({ definition, maxAge }: CheckRecord): boolean {
  return !definition.schedule && maxAge === null;
}

export function isDeclared(
  definition: Check | ReportedDefinition,
): definition is Check {
  return definition.rule.kind !== 'reported';
}

/** Whether it reads what a run has yielded, as opposed to a source. */
export function isOnData({ definition }: CheckRecord): boolean {
  return isDeclared(definition) && readsData(definition);
}
