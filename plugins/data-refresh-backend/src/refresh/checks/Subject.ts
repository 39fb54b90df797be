import type {
  CheckRule,
  Column,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Dialect } from 'backstage-plugin-data-refresh-node';
import { kindOf } from '../../query/measure/planMeasures';
import type { LocalDataset } from '../../query/sources/tables/sourceOver';
import type { Chart } from './Chart';
import type {
  ChartedFinding,
  Evidence,
  Finding,
  HeldBaselines,
} from './CheckRecord';

/** A query's result: its first rows here, and all of them in a file. */
export interface Result extends Evidence {
  totalRows: number;
  path: string;
}

/** A dataset of the run being checked, or of the data being served. */
export interface CheckedDataset extends LocalDataset {
  rows: number;
  changedAt: number;
}

export interface QueryOptions {
  timezone?: string;
  /** How many of the first rows to give. By default, as many as evidence keeps. */
  rows?: number;
}

/** SQL aggregates, by the name to give each. */
export type Aggregates = Record<string, string>;

/** An aggregate's value, and the type that the source gave it. */
export interface Aggregated {
  type: string;
  value: unknown;
}

/** What one check reads. A query that fails rejects with {@link Unjudgeable}. */
export interface Subject {
  /** The moment that it is judged at. Data is judged as of the run that read it. */
  now: number;
  /** The zone of the source's sessions. */
  timezone: string;
  dialect: Dialect;
  /** The type of the source that its queries run on. */
  sourceType: string;
  /** What the check's earlier results have passed on. */
  baselines: HeldBaselines | undefined;
  /** What the check has charted of the same data. It is known once a query has run. */
  chart: Chart | undefined;
  /** FROM and WHERE of the check's table, with any further condition. */
  from(condition?: string): string;
  /** The type of one of that table's columns. */
  typeOf(column: string): Promise<string>;
  query(sql: string, options?: QueryOptions): Promise<Result>;
  /** Aggregates of that table. They take no query if a scan shared with other checks has given them. */
  aggregate(
    aggregates: Aggregates,
    options?: QueryOptions,
  ): Promise<Record<string, Aggregated>>;
  /** Whether a shared scan has already given these aggregates. */
  hasScanned(aggregates: Aggregates): boolean;
  /** Queries another source, by default the dashboard's own. */
  querySource(sql: string, source: string | undefined): Promise<Result>;
  /** Queries earlier results in DuckDB, as tables of the given names. */
  combine(sql: string, tables: Record<string, Result>): Promise<Result>;
  /** The dataset that the check names, or else all of them. */
  datasets(): CheckedDataset[];
  /** Their rows, or those that another tool has reported. */
  rowCount(): number;
}

export type RuleOf<Kind extends CheckRule['kind']> = Extract<
  CheckRule,
  { kind: Kind }
>;

export type Judge<Kind extends CheckRule['kind']> = (
  rule: RuleOf<Kind>,
  subject: Subject,
) => Promise<ChartedFinding>;

/** Ends a check as an `error`, or as `pending` if there is nothing to judge yet. */
export class Unjudgeable extends Error {
  constructor(
    cause: string,
    readonly options: {
      detail?: string;
      pending?: boolean;
      outageOf?: string;
    } = {},
  ) {
    super(cause);
  }
}

export function isNumeric(column: Column): boolean {
  return kindOf(column) === 'number';
}

export function isTemporal(column: Column): boolean {
  return kindOf(column) === 'date';
}

/** Evidence that a check has worked out, as opposed to offending rows that it read. */
export function evidenceOf(
  types: Record<string, string>,
  ...rows: Record<string, unknown>[]
): Evidence {
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  return { columns, rows, totalRows: null };
}

export function percent(share: number): string {
  return `${Number((share * 100).toPrecision(4))}%`;
}

/** Whether a number is within bounds. The message gives the bound, and not the number. */
export function judgeRange(
  what: string,
  value: number,
  { min = -Infinity, max = Infinity }: { min?: number; max?: number },
  evidence: Evidence,
  format: (bound: number) => string = String,
): Finding {
  if (value >= min && value <= max) {
    return { state: 'passed', message: `${what} is in range.` };
  }
  const side = value < min ? `under ${format(min)}` : `over ${format(max)}`;
  return { state: 'failed', message: `${what} is ${side}.`, evidence };
}
