import {
  limitTo,
  SourceError,
  type Limit,
  type RemoteDriverContext,
  type RowsResult,
} from 'backstage-plugin-data-refresh-node/driver';
import type { Connection, RowStatement } from 'snowflake-sdk';
import { quoteText } from '../quoting';
import type { SnowflakeSettings } from '../settings';
import { createConnection } from './createConnection';
import { explainError } from './explainError';
import { readCost } from './readCost';
import { streamResult } from './streamResult';

const CONNECT_MS = 30_000;
/** For each step of closing. */
const CLOSE_MS = 3000;

const TIMESTAMP = 'YYYY-MM-DD HH24:MI:SS.FF9';

interface SessionState {
  getCurrentWarehouse(): string | null;
  getCurrentDatabase(): string | null;
}

/** Overrides whatever the account or the user has set that would change a result. */
function sessionSql({ timezone, timeoutMs }: RemoteDriverContext): string {
  return `alter session set
    quoted_identifiers_ignore_case = false
    timezone = ${quoteText(timezone)}
    statement_timeout_in_seconds = ${Math.ceil(timeoutMs / 1000)}
    abort_detached_query = true
    multi_statement_count = 1
    rows_per_resultset = 0
    strict_json_output = true
    time_output_format = 'HH24:MI:SS.FF9'
    timestamp_ntz_output_format = '${TIMESTAMP}'
    timestamp_ltz_output_format = '${TIMESTAMP} TZH:TZM'
    timestamp_tz_output_format = '${TIMESTAMP} TZH:TZM'`;
}

/** One run's session, which runs one statement at a time. */
export class Session {
  private readonly connection: Connection;
  private readonly limit: Limit;
  private readonly statements: RowStatement[] = [];
  private running?: RowStatement;

  constructor(
    private readonly settings: SnowflakeSettings,
    private readonly context: RemoteDriverContext,
  ) {
    this.connection = createConnection(settings, context.entityRef);
    this.limit = limitTo(context.timeoutMs, context.signal);
  }

  async open(): Promise<void> {
    try {
      await this.limit(limitTo(CONNECT_MS)(this.signIn()));
    } catch (error) {
      // A sign-in that is still under way ends its session when it gets one.
      this.connection.destroy(() => {});
      throw error;
    }
  }

  async query(sql: string): Promise<RowsResult> {
    const statement = await this.limit(this.execute(sql));
    return streamResult(statement, this.limit);
  }

  /** Failures are ignored: the server ends a statement and a session in time by itself. */
  async close(): Promise<void> {
    const { connection, running, settings, context } = this;
    const attempt = (work: Promise<unknown>): Promise<unknown> =>
      limitTo(CLOSE_MS)(work).catch(() => {});

    if (running) {
      await attempt(new Promise(resolve => running.cancel(resolve)));
    }
    // The first statement only set up the session.
    const ids = this.statements.slice(1).flatMap(s => s.getQueryId() ?? []);
    const costs = await Promise.all(
      ids.map(id =>
        limitTo(CLOSE_MS)(readCost(connection, settings.url, id)).catch(
          () => ({}),
        ),
      ),
    );
    costs.forEach(cost => context.reportCost(cost));
    await attempt(new Promise(resolve => connection.destroy(resolve)));
  }

  private async signIn(): Promise<void> {
    await new Promise<void>((resolve, reject) =>
      this.connection.connect(error =>
        error ? reject(explainError(error, 'connecting')) : resolve(),
      ),
    );
    const statement = await this.execute(sessionSql(this.context));

    // Snowflake signs in without a warehouse or database that the role may not use.
    const state = statement.getSessionState() as SessionState;
    const lacks = (code: string): SourceError =>
      new SourceError('connection_auth', 'The role may not use it', { code });
    if (this.settings.warehouse && state.getCurrentWarehouse() === null) {
      throw lacks('NO_SUCH_WAREHOUSE');
    }
    if (state.getCurrentDatabase() === null) {
      throw lacks('NO_SUCH_DATABASE');
    }
  }

  private execute(sqlText: string): Promise<RowStatement> {
    return new Promise((resolve, reject) => {
      const statement = this.connection.execute({
        sqlText,
        rowMode: 'array',
        streamResult: true,
        complete: error => {
          // After any other error, the statement may still be running.
          if (!error || error.name === 'OperationFailedError') {
            this.running = undefined;
          }
          return error
            ? reject(explainError(error, 'reading'))
            : resolve(statement);
        },
      });
      this.running = statement;
      this.statements.push(statement);
    });
  }
}
