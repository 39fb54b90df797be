import { randomUUID } from 'node:crypto';
import type { AirflowSettings, AirflowTarget } from '../schemas';
import {
  iso,
  ToolMock,
  type MockReply,
  type MockRequest,
  type MockRun,
  type MockTarget,
} from 'backstage-plugin-data-refresh-node/testUtils';

type State = MockTarget<AirflowTarget>;

const STATES = {
  queued: 'queued',
  running: 'running',
  succeeded: 'success',
  failed: 'failed',
  cancelled: 'failed',
};

const time = (ms?: number): string | null =>
  iso(ms)?.replace('Z', '000+00:00') ?? null;

/** Airflow 2 or 3. A schedule in its own form is fields of the DAG, `timezone` among them. */
export class AirflowMock extends ToolMock<AirflowSettings, AirflowTarget> {
  maximumPageLimit = 100;
  serverTimezone = 'UTC';
  /** By task id. Any other task has `all_success`. */
  triggerRules: Record<string, string> = {};
  private readonly assets: object[] = [];
  private readonly issued = new Set<string>();
  private sequence = 0;

  constructor(readonly version: 2 | 3) {
    super();
  }

  get settings(): AirflowSettings {
    return { url: this.url, username: 'mock-user', password: 'mock-password' };
  }

  /** A new signing key makes earlier tokens invalid, which is not the same as expired. */
  restart(): void {
    this.issued.clear();
    this.expireTokens();
  }

  addAsset(
    uri: string,
    dags: { writers?: AirflowTarget[]; readers?: AirflowTarget[] },
  ): void {
    const [writers, readers] = [dags.writers, dags.readers].map(each =>
      (each ?? []).map(({ dag }) => ({ dag_id: dag })),
    );
    this.assets.push({
      id: this.assets.length + 1,
      uri,
      producing_tasks: writers.map(each => ({ ...each, task_id: 'load' })),
      [this.version === 2 ? 'consuming_dags' : 'scheduled_dags']: readers,
    });
  }

  protected newTarget(): AirflowTarget {
    return { dag: `dag_${randomUUID()}` };
  }

  protected newRunId(): string {
    return `run__${time(this.now() + this.sequence++)}`;
  }

  protected dailySchedule(at: string): object {
    const [hour, minute] = at.split(':').map(Number);
    const value = `${minute} ${hour} * * *`;
    return this.version === 2
      ? { schedule_interval: { __type: 'CronExpression', value } }
      : { timetable_summary: value };
  }

  protected answer(request: MockRequest): MockReply {
    const base = this.version === 2 ? '/api/v1/' : '/api/v2/';
    if (this.version === 3 && request.path === '/auth/token') {
      return this.signIn(JSON.parse(request.body));
    }
    if (!request.path.startsWith(base)) {
      return { status: 404, text: '<h1>Not found</h1>' };
    }
    const [resource, dag, part, id, tasks] = request.path
      .slice(base.length)
      .split('/')
      .map(decodeURIComponent);
    if (resource === 'version') {
      return { json: { version: `${this.version}.0.0`, git_version: null } };
    }
    const refusal = this.authenticate(request.headers.authorization ?? '');
    if (refusal) {
      return refusal;
    }
    if (resource === (this.version === 2 ? 'datasets' : 'assets')) {
      return this.page(request, resource, this.assets);
    }
    if (resource !== 'dags') {
      return this.error(404, 'Not found');
    }
    if (!dag) {
      const all =
        request.query.get(
          this.version === 2 ? 'only_active' : 'exclude_stale',
        ) === 'false';
      const dags = this.targets.map(state => this.toDag(state));
      return this.page(
        request,
        'dags',
        dags.filter(each => all || each.is_active || each.is_stale === false),
      );
    }
    const state = this.find({ dag });
    if (!state) {
      return this.version === 2 &&
        part === 'dagRuns' &&
        !id &&
        request.method === 'GET'
        ? this.page(request, 'dag_runs', [])
        : this.error(404, 'DAG not found');
    }
    if (part === 'tasks') {
      const rules = Object.entries(this.triggerRules).map(([task, rule]) => ({
        task_id: task,
        trigger_rule: rule,
      }));
      return { json: { tasks: rules, total_entries: rules.length } };
    }
    if (part !== 'dagRuns') {
      return { json: this.toDag(state, part === 'details') };
    }
    if (!id) {
      return this.dagRuns(request, state);
    }
    const run = state.runs.find(
      candidate => candidate.id === id && !candidate.hidden,
    );
    if (!run) {
      return this.error(404, 'DAG run not found');
    }
    if (tasks) {
      return this.page(request, 'task_instances', this.toTasks(state, run));
    }
    if (
      request.method === 'PATCH' &&
      JSON.parse(request.body).state === 'failed'
    ) {
      this.advance(run, 'failed');
    }
    return { json: this.toDagRun(state, run) };
  }

  private signIn({ username, password }: AirflowSettings): MockReply {
    if (
      username !== this.settings.username ||
      password !== this.settings.password
    ) {
      return this.error(401, 'Invalid credentials');
    }
    const token = this.issueToken();
    this.issued.add(token);
    return { status: 201, json: { access_token: token } };
  }

  private authenticate(authorization: string): MockReply | undefined {
    if (this.version === 2) {
      const { username, password } = this.settings;
      return authorization === `Basic ${btoa(`${username}:${password}`)}`
        ? undefined
        : this.error(401, 'Unauthorized');
    }
    const token = authorization.replace('Bearer ', '');
    if (this.tokens.has(token)) {
      return undefined;
    }
    return this.issued.has(token)
      ? this.error(401, 'Token Expired')
      : this.error(403, 'Invalid JWT token');
  }

  private dagRuns(request: MockRequest, state: State): MockReply {
    if (request.method === 'POST') {
      return this.version === 3 && !('logical_date' in JSON.parse(request.body))
        ? this.error(422, [
            {
              loc: ['body', 'logical_date'],
              msg: 'Field required',
              type: 'missing',
            },
          ])
        : {
            json: this.toDagRun(
              state,
              this.startRun(state.target, { kind: 'manual' }),
            ),
          };
    }
    const order = request.query.get('order_by') ?? 'id';
    const byDate = this.version === 2 ? 'execution_date' : 'run_after';
    if (!['id', '-id', byDate, `-${byDate}`].includes(order)) {
      return this.error(400, 'Ordering is disallowed');
    }
    const runs = (
      order.endsWith(byDate)
        ? this.shown(state)
        : state.runs.filter(run => !run.hidden)
    ).map(run => this.toDagRun(state, run));
    return this.page(
      request,
      'dag_runs',
      order.startsWith('-') ? runs.reverse() : runs,
    );
  }

  private page(
    { query }: MockRequest,
    key: string,
    items: object[],
  ): MockReply {
    const limit = Math.min(
      this.maximumPageLimit,
      Number(query.get('limit') ?? (this.version === 2 ? 100 : 50)),
    );
    const offset = Number(query.get('offset') ?? 0);
    return {
      json: {
        [key]: items.slice(offset, offset + limit),
        total_entries: items.length,
      },
    };
  }

  private error(status: number, detail: unknown): MockReply {
    return {
      status,
      json:
        this.version === 2
          ? { type: 'about:blank', title: detail, status }
          : { detail },
    };
  }

  private toDag(
    { target, title, schedule, switchedOff, fields: listed }: State,
    details = false,
  ): Record<string, unknown> {
    const { timezone = "Timezone('UTC')", ...fields } = (schedule ?? {}) as {
      timezone?: string;
    };
    return {
      dag_id: target.dag,
      dag_display_name: title,
      is_paused: switchedOff,
      has_import_errors: false,
      fileloc: 'dags.py',
      file_token: 'token',
      owners: [],
      tags: [],
      max_active_tasks: 16,
      max_consecutive_failed_dag_runs: 0,
      has_task_concurrency_limits: false,
      ...(this.version === 2
        ? { is_active: true, schedule_interval: null }
        : { is_stale: false, timetable_summary: null }),
      ...(details && {
        // Airflow 3 gives the server's zone, whatever the DAG's is.
        timezone: this.version === 2 ? timezone : this.serverTimezone,
        catchup: false,
        render_template_as_native_obj: false,
        concurrency: 16,
      }),
      ...fields,
      ...listed,
    };
  }

  private toDagRun({ target }: State, run: MockRun): object {
    const created = time(run.createdAt);
    return {
      dag_id: target.dag,
      dag_run_id: run.id,
      run_type: run.kind ?? 'scheduled',
      state: run.toolStatus ?? STATES[run.status],
      start_date: time(run.startedAt),
      end_date: time(run.finishedAt),
      conf: {},
      ...(this.version === 2
        ? {
            execution_date: created,
            logical_date: created,
            data_interval_end: created,
          }
        : {
            run_after: created,
            queued_at: created,
            logical_date: null,
            dag_versions: [],
          }),
      ...run.fields,
    };
  }

  private toTasks({ target }: State, run: MockRun): object[] {
    return (run.streams ?? []).map(
      ({ name, toolStatus = STATES[run.status] }) => {
        const [, task, index = -1] = /^(.*?)(?:\[(\d+)\])?$/.exec(name)!;
        return {
          dag_id: target.dag,
          dag_run_id: run.id,
          task_id: task,
          task_display_name: task,
          map_index: Number(index),
          state: toolStatus === 'none' ? null : toolStatus,
          start_date: time(run.startedAt),
          end_date: time(run.finishedAt),
          try_number: 1,
          max_tries: 0,
          pool: 'default_pool',
          pool_slots: 1,
          executor_config: '{}',
          ...(this.version === 3 && {
            id: randomUUID(),
            run_after: time(run.createdAt),
          }),
        };
      },
    );
  }
}
