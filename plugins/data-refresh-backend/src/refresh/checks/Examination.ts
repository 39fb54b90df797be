import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { quote } from 'backstage-plugin-data-refresh-common/internal';
import type { Dialect } from 'backstage-plugin-data-refresh-node';
import type { QueryCost } from 'backstage-plugin-data-refresh-node/driver';
import { mapValues, omit, sumBy, uniq } from 'lodash';
import { hashOf } from '../../platform/hashOf';
import type { Scratch } from '../../platform/Scratch';
import type { Engine, RefreshFailure } from '../../query/engine/Engine';
import { dialectOf, tableParts } from '../../query/sources/dialects';
import {
  mayInherit,
  originOf,
  type Origin,
  type QueriedSource,
} from '../../query/sources/Source';
import { sourceOver } from '../../query/sources/tables/sourceOver';
import { keepReadings } from '../readings/keptReadings';
import { failureOf } from '../runs/failures';
import type { SourceContext } from '../SourceContext';
import type { Chart } from './Chart';
import { isOnData, type CheckRecord, type HeldBaselines } from './CheckRecord';
import { NO_COUNT } from './kinds/ofRun';
import {
  Unjudgeable,
  type Aggregated,
  type Aggregates,
  type CheckedDataset,
  type QueryOptions,
  type Result,
  type Subject,
} from './Subject';

const EVIDENCE_ROWS = 20;

/** The data of one run, for checks to read. */
interface CheckedData extends Origin {
  location: string;
  datasets: CheckedDataset[];
  /** The queries have been edited since this data was read. */
  outdated: boolean;
  /** When the run ended, if it has. */
  finishedAt?: number | null;
}

export interface TimeLimit {
  deadline: number;
  /** Aborts at the deadline. Checks that are left are then errors. */
  timedOut: AbortSignal;
  /** Aborts when the job is to end with no results. */
  stopped: AbortSignal;
}

/** What the checks of one job have in common. */
export interface Examiner {
  context: SourceContext;
  tools: { engine: Engine; scratch: Scratch };
  timeLimit: TimeLimit;
  entityRef: string;
  data?: CheckedData;
  /** In place of data, for a refresh that ran elsewhere. Null if the tool did not say. */
  reportedRows?: number | null;
  onCost?(cost: QueryCost): void;
  onUnreachable?(source: string, failure: RefreshFailure): void;
}

/** What earlier queries have found out, which a check need not ask again. */
export interface EarlierAnswers {
  /** Sources that could not be connected to. */
  unreachable: Map<string, Unjudgeable>;
  /** The types of the table's columns, by name. */
  types: Map<string, string>;
  /** The table's aggregates, by their SQL. */
  aggregates: Map<string, Aggregated>;
  /** When those aggregates were read. Their checks are judged as of then. */
  scannedAt?: number;
}

/** One check's access to what it reads, and the record of what it did read. */
export class Examination implements Subject {
  readonly now: number;
  readonly sql: string[] = [];
  readonly origins: Origin[] = [];

  constructor(
    private readonly examiner: Examiner,
    private readonly check: CheckRecord,
    private readonly directory: string,
    private readonly known: EarlierAnswers,
  ) {
    const { data, context } = examiner;
    this.now =
      (isOnData(check) ? data?.finishedAt : null) ??
      known.scannedAt ??
      context.clock();
  }

  get baselines(): HeldBaselines | undefined {
    return this.check.result?.baselines;
  }

  /** Tells one series from another. New bounds do not start a new one. */
  get chartKey(): string {
    const { rule, dataset, table, where } = this.check.definition;
    const measure = omit(rule, 'min', 'max');
    return hashOf([measure, dataset, table, where, this.origins]);
  }

  get chart(): Chart | undefined {
    const { chart } = this.check.result ?? {};
    return chart?.key === this.chartKey ? chart : undefined;
  }

  get timezone(): string {
    const { sources, settings } = this.examiner.context;
    const { definition, ownSource } = this.check;
    return (
      sources.get(definition.source ?? ownSource)?.timezone ?? settings.timezone
    );
  }

  get dialect(): Dialect {
    const { name, type } = this.target();
    const dialect = dialectOf(type);
    if (!dialect) {
      throw new Unjudgeable(
        `Checks on source ${quote(name)} must bring their own SQL.`,
      );
    }
    return dialect;
  }

  get sourceType(): string {
    return this.target().type.type;
  }

  from(condition?: string): string {
    const { dataset, table, where } = this.check.definition;
    const { dialect } = this;
    // The line break ends any comment that the author's condition ends with.
    const conditions = [condition, where && `(${where}\n)`].filter(Boolean);
    return [
      `from ${dataset ? dialect.identifier(dataset) : dialect.table(tableParts(table!))}`,
      ...conditions.map(
        (each, index) => `${index ? '  and' : 'where'} ${each}`,
      ),
    ].join('\n');
  }

  async typeOf(column: string): Promise<string> {
    const { types } = this.known;
    const sql = `select ${this.dialect.identifier(column)}\n${this.from('1 = 0')}`;
    if (!types.has(column)) {
      const { columns } = await this.run(
        this.target(),
        sql,
        isOnData(this.check),
      );
      types.set(column, columns[0].type);
    }
    return types.get(column)!;
  }

  hasScanned(aggregates: Aggregates): boolean {
    return Object.values(aggregates).every(sql =>
      this.known.aggregates.has(sql),
    );
  }

  async aggregate(
    aggregates: Aggregates,
    options?: QueryOptions,
  ): Promise<Record<string, Aggregated>> {
    const { dialect } = this;
    const list = Object.entries(aggregates).map(
      ([name, sql]) => `${sql} as ${dialect.alias(name)}`,
    );
    const gap = list.length > 1 ? '\n  ' : ' ';
    const query = `select${gap}${list.join(`,${gap}`)}\n${this.from()}`;
    if (this.hasScanned(aggregates)) {
      // The check shows the query that gives its own numbers.
      this.sql.push(query);
      return mapValues(aggregates, sql => this.known.aggregates.get(sql)!);
    }
    const { columns, rows } = await this.query(query, options);
    return Object.fromEntries(
      columns.map(({ name, type }) => [name, { type, value: rows[0][name] }]),
    );
  }

  /** Works out aggregates for all the checks of this check's group, in one query. */
  async scan(all: string[], options: QueryOptions): Promise<void> {
    const named = uniq(all).map((sql, index) => [`aggregate_${index}`, sql]);
    const found = await this.aggregate(Object.fromEntries(named), options);
    named.forEach(([name, sql]) => this.known.aggregates.set(sql, found[name]));
  }

  async query(
    sql: string,
    { timezone = this.timezone, rows }: QueryOptions = {},
  ): Promise<Result> {
    this.sql.push(sql);
    return this.run(
      { ...this.target(), timezone },
      sql,
      isOnData(this.check),
      rows,
    );
  }

  async querySource(
    sql: string,
    name: string = this.check.ownSource,
  ): Promise<Result> {
    this.sql.push(sql);
    return this.run(this.source(name), sql, false);
  }

  combine(sql: string, results: Record<string, Result>): Promise<Result> {
    const tables = Object.entries(results).map(([name, result]) => ({
      ...result,
      name,
    }));
    return this.run(
      sourceOver(this.check.ownSource, tables, this.timezone),
      sql,
      true,
    );
  }

  datasets(): CheckedDataset[] {
    const { dataset } = this.check.definition;
    return this.data().filter(({ name }) => name === (dataset ?? name));
  }

  rowCount(): number {
    const { reportedRows } = this.examiner;
    if (reportedRows === null) {
      throw new Unjudgeable(NO_COUNT);
    }
    return reportedRows ?? sumBy(this.datasets(), 'rows');
  }

  private data(): CheckedDataset[] {
    const { data, context } = this.examiner;
    const { dataset } = this.check.definition;
    if (
      !data?.datasets.some(({ name }) => name === (dataset ?? name)) ||
      !mayInherit(this.check, data, context.sources)
    ) {
      throw new Unjudgeable('It waits for a run to give it data.', {
        pending: true,
      });
    }
    this.note({ source: data.source, restricted: data.restricted });
    return data.datasets;
  }

  private source(name: string): QueriedSource {
    const { sources } = this.examiner.context;
    const source = sources.get(name);
    // The config may have changed since the catalog was last read.
    if (
      source?.kind !== 'queried' ||
      !source.local ||
      !(this.check.definition.project || source.allows(this.check.location))
    ) {
      throw new Unjudgeable(`It may no longer use source ${quote(name)}.`);
    }
    this.note(originOf(sources, name));
    return source;
  }

  private target(): QueriedSource {
    const { definition, ownSource } = this.check;
    return isOnData(this.check)
      ? sourceOver(ownSource, this.data(), this.timezone)
      : this.source(definition.source ?? ownSource);
  }

  private note(origin: Origin): void {
    if (
      !this.origins.some(
        each =>
          each.source === origin.source &&
          each.restricted === origin.restricted,
      )
    ) {
      this.origins.push(origin);
    }
  }

  private async run(
    source: QueriedSource,
    sql: string,
    local: boolean,
    sampleRows: number = EVIDENCE_ROWS,
  ): Promise<Result> {
    const { context, tools, timeLimit, entityRef, onCost } = this.examiner;
    const { deadline, timedOut, stopped } = timeLimit;
    if (!local && this.known.unreachable.has(source.name)) {
      throw this.known.unreachable.get(source.name);
    }
    const directory = await mkdtemp(join(this.directory, 'query-'));
    let connected = false;
    const result = await tools.engine
      .refresh({
        source,
        datasets: [{ name: 'result', sql }],
        directory,
        timeoutMs: Math.max(1, deadline - context.clock()),
        sampleRows,
        entityRef,
        signal: AbortSignal.any([timedOut, stopped]),
        onProgress(progress) {
          connected ||= progress.type === 'stream';
          if (progress.type === 'cost') {
            onCost?.(progress.cost);
          }
        },
      })
      .catch(error => {
        const late = timedOut.aborted && !stopped.aborted;
        throw late ? new Unjudgeable('The time-out came first.') : error;
      });

    if (result.ok) {
      await keepReadings(context.db, { source, directory });
      const [{ path, columns, rows, sample = [] }] = result.datasets;
      return { path, columns, rows: sample, totalRows: rows };
    }
    const error = this.explain(source, result.failure, local);
    if (
      !local &&
      !connected &&
      /^(connection|ssl)_/.test(result.failure.class)
    ) {
      error.options.outageOf = source.name;
      this.known.unreachable.set(source.name, error);
      this.examiner.onUnreachable?.(source.name, result.failure);
    }
    throw error;
  }

  private explain(
    source: QueriedSource,
    { class: kind, detail }: RefreshFailure,
    local: boolean,
  ): Unjudgeable {
    if (local && kind === 'schema_drift') {
      return this.examiner.data?.outdated
        ? new Unjudgeable('It waits for a run of the edited query.', {
            pending: true,
          })
        : new Unjudgeable(
            'A table or column that it names is not in the data.',
            { detail },
          );
    }
    if (local && kind === 'query_error') {
      return new Unjudgeable('Its query ended in an error.', { detail });
    }
    return new Unjudgeable(failureOf(kind, { source: source.name }).reason, {
      detail,
    });
  }
}
