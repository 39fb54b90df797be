import {
  readsData,
  sourcesOfCheck,
  type Check,
  type CheckResult,
  type CheckState,
  type Column,
  type MonitorKind,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import type { Origin } from '../../query/sources/Source';
import type { Look } from '../monitors/tables/Look';
import type { Chart, KeptChart } from './Chart';

/** What a result rests on: the first offending rows, a summary of them, or a measurement. */
export interface Evidence {
  columns: Column[];
  rows: Record<string, unknown>[];
  /** How many rows offend. Null for a measurement, which blames no row. */
  totalRows: number | null;
}

/** The usual row count of each weekday that has been too thin, and the last day on which it applies. */
export type HeldBaselines = Partial<
  Record<number, { usual: number; until: number | null }>
>;

/** What a check found. The message holds none of the data, since anyone may see it. */
export interface Finding {
  state: CheckState;
  message: string;
  /** The values that the message leaves out, for those who may read the data. */
  measured?: string;
  detail?: string;
  evidence?: Evidence;
  /** The source that it could not connect to. */
  outageOf?: string;
  /** It could not be judged for a reason that may pass by itself. */
  transient?: boolean;
  /** Set once a `volume` check has seen rows, and passed on to each later result. */
  baselines?: HeldBaselines;
}

export type ChartedFinding = Finding & { chart?: Chart };

export interface Judgement extends Finding {
  /** These two are passed on, until a later result has its own. */
  chart?: KeptChart;
  look?: Look;
  sql: string[];
  /** The sources that the evidence and detail came from. */
  origins: Origin[];
  /** It is about data that a blocking check held back. */
  unpublished?: boolean;
  /** With `unpublished`: the failure that stands on the data being served. */
  servedFailure?: Judgement;
  /** A failure that stands although the check or its data has changed since. */
  outdated?: boolean;
  /** For another tool's test: the page of the run in which it failed. */
  url?: string;
  /** The columns in which a monitor found something. */
  columns?: string[];
  /** A monitor passes because an owner has accepted its failure. */
  markedNormal?: boolean;
}

/** A test that another tool runs and reports, and that no definition declares. */
type ReportedDefinition = Omit<Check, 'rule'> & {
  rule: { kind: 'reported' };
  /** A listing of any of these says whether the test still exists. */
  groups?: string[];
  /** When it last passed, which a later skip would hide. */
  passedAt?: number;
};

/** An automatic check of a dataset or a table. */
type MonitorDefinition = Omit<Check, 'rule'> & {
  rule: { kind: 'monitor'; monitor: MonitorKind };
};

type AnyDefinition = Check | ReportedDefinition | MonitorDefinition;

/** Each check of a dashboard, and its latest result. */
export const checksTable = new Table('checks', {
  dashboardId: column.number,
  name: column.text,
  position: column.number,
  hash: column.text,
  definition: column.json<AnyDefinition>(),
  /** The dashboard's source and location, when it declared this check. */
  ownSource: column.text,
  location: column.text,
  severity: column.oneOf<Check['severity']>(),
  maxAge: column.number.orNull,
  /** When the check is due to run apart from a refresh. */
  dueAt: column.number.orNull,
  /** When the check becomes an error, unless it has been judged again by then. */
  expiresAt: column.number.orNull,
  state: column.oneOf<CheckState>(),
  checkedAt: column.number.orNull,
  /** Counts the changes to the result, to tell which of two runs saw the newer. */
  revision: column.number,
  result: column.json<Judgement>().orNull,
  history: column.json<CheckResult['history']>(),
});

const FACTS = [
  'dashboardId',
  'name',
  'position',
  'severity',
  'maxAge',
  'dueAt',
  'expiresAt',
  'state',
  'checkedAt',
] as const;

export type CheckRecord = RecordOf<typeof checksTable>;

/** The fields that a check's state follows from. They leave out evidence, which can be large. */
export type CheckFacts = Pick<CheckRecord, (typeof FACTS)[number]>;

export const newCheck = checksTable.create.bind(checksTable);

function selectChecks(db: Knex, dashboardId: number[]): Knex.QueryBuilder {
  return checksTable
    .where(db, { dashboardId })
    .orderBy(['dashboard_id', 'position', 'name']);
}

export function getChecks(db: Knex, ids: number[]): Promise<CheckRecord[]> {
  return checksTable.read(selectChecks(db, ids));
}

/** Added to the position of a check that reads a table for its monitors. */
export const TABLE_POSITION = 200;
/** Monitors and another tool's tests come after every check that a definition can declare. */
export const MONITOR_POSITION = 500;
export const REPORTED_POSITION = 1000;

export async function getDeclaredChecks(
  db: Knex,
  ids: number[],
): Promise<CheckRecord[]> {
  return ids.length === 0
    ? []
    : checksTable.read(
        selectChecks(db, ids).where('position', '<', MONITOR_POSITION),
      );
}

/** Leaves out the monitors that have found nothing. */
export function getCheckFacts(db: Knex, ids: number[]): Promise<CheckFacts[]> {
  const query = selectChecks(db, ids).where(either =>
    either
      .whereNot({ position: MONITOR_POSITION })
      .orWhere({ state: 'failed' }),
  );
  return checksTable.read(query, ...FACTS);
}

export function findUnjudgedChecks(db: Knex): Promise<CheckRecord[]> {
  // Word for word as the index has it.
  return checksTable.read(checksTable.where(db).whereRaw("state = 'error'"));
}

/** The sources that the checks of some dashboards name. Without `ids`, of all. */
export async function findSourcesOfChecks(
  db: Knex,
  ids?: number[],
): Promise<Map<number, string[]>> {
  const checks = await checksTable.read(
    checksTable
      .where(db, ids && { dashboardId: ids })
      .where('position', '<', MONITOR_POSITION)
      .where('definition', 'like', '%"source":%'),
    'dashboardId',
    'definition',
    'ownSource',
  );
  const sources = new Map<number, string[]>();
  for (const { dashboardId, definition, ownSource } of checks) {
    const read = sourcesOfCheck(definition as Check, ownSource);
    sources.set(dashboardId, [
      ...(sources.get(dashboardId) ?? []),
      ...read.map(({ name }) => name),
    ]);
  }
  return sources;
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

/** Whether it is `pending` while its data has too short a past. */
export function needsHistory({ definition }: CheckRecord): boolean {
  return ['volume', 'anomaly'].includes(definition.rule.kind);
}

export function goesWithRuns({ definition, maxAge }: CheckRecord): boolean {
  return !definition.schedule && maxAge === null;
}

export function isReported(
  definition: AnyDefinition,
): definition is ReportedDefinition {
  return definition.rule.kind === 'reported';
}

export function isMonitor(
  definition: AnyDefinition,
): definition is MonitorDefinition {
  return definition.rule.kind === 'monitor';
}

export function isDeclared(definition: AnyDefinition): definition is Check {
  return !isReported(definition) && !isMonitor(definition);
}

/** Whether it reads what a run has yielded, as opposed to a source. */
export function isOnData({ definition }: CheckRecord): boolean {
  return isDeclared(definition) && readsData(definition);
}
