import {
  ToolError,
  type Listing,
  type RunReport,
  type ToolSchedule,
  type ToolSession,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import {
  dagRunSchema,
  failureHandlersSchema,
  findReruns,
  nameOf,
  taskSchema,
  toRunReport,
  withTasks,
  type Task,
} from './dagRuns';
import { discover } from './discover';
import { pages } from './pages';
import { cronOf, dagSchema, timezoneSchema, toToolSchedule } from './schedule';
import type { AirflowTarget } from './schemas';
import type { AirflowApi } from './signIn';

const listedDagSchema = z.object({
  dag_id: z.string(),
  dag_display_name: z.string().nullish(),
});

export class AirflowSession implements ToolSession<AirflowTarget> {
  private readonly confirmed = new Set<string>();
  /** By DAG, what `findReruns` found in its last list. */
  private readonly reruns = new Map<string, Map<string, number>>();
  private readonly timezones = new Map<string, string | undefined>();

  constructor(private readonly api: AirflowApi) {}

  async listRuns({ dag }: AirflowTarget, limit: number): Promise<RunReport[]> {
    // The default order is oldest first, and by date a new scheduled run sorts behind earlier manual ones.
    const query = { order_by: '-id', limit };
    for await (const { page } of pages(
      this.api,
      ['dags', dag, 'dagRuns'],
      'dag_runs',
      dagRunSchema,
      query,
    )) {
      // A backfill loads the past, so its success must not cover for a failure of the present.
      const runs = page.filter(run => run.run_type !== 'backfill');
      if (runs.length) {
        const reruns = findReruns(runs);
        this.reruns.set(dag, reruns);
        return runs
          .slice(0, limit)
          .map(run => toRunReport(run, reruns.get(run.dag_run_id)));
      }
    }
    // An empty list may also mean that there is no such DAG.
    await this.confirmOnce(dag);
    return [];
  }

  async getRun(
    { dag }: AirflowTarget,
    id: string,
  ): Promise<RunReport | undefined> {
    const path = ['dags', dag, 'dagRuns', id];
    const reply = await this.api.send(path, { accept: [404] });
    if (reply.status === 404) {
      return undefined;
    }
    const run = toRunReport(
      reply.json(dagRunSchema),
      this.reruns.get(dag)?.get(id),
    );
    const tasks = await this.readTasks([...path, 'taskInstances']);
    const handlers =
      run.finishedAt && tasks.some(({ state }) => state === 'skipped')
        ? await this.readFailureHandlers(dag)
        : [];
    return withTasks(run, tasks, handlers);
  }

  async getRunUrl({ dag }: AirflowTarget, id: string): Promise<string> {
    return this.api.pageOfRun(dag, id);
  }

  async trigger({ dag }: AirflowTarget): Promise<string> {
    const reply = await this.api.send(['dags', dag, 'dagRuns'], {
      method: 'POST',
      // Airflow 3 insists on the key, and Airflow 2 fills it in.
      json: this.api.version === 2 ? {} : { logical_date: null },
    });
    return reply.json(dagRunSchema).dag_run_id;
  }

  /** Airflow cancels a run by marking it failed, which it would also do to one that has succeeded. */
  async cancel({ dag }: AirflowTarget, id: string): Promise<void> {
    const path = ['dags', dag, 'dagRuns', id];
    const { status } = toRunReport(
      (await this.api.send(path)).json(dagRunSchema),
    );
    if (status !== 'queued' && status !== 'running') {
      throw new ToolError('refused', 'The run has already ended in Airflow');
    }
    await this.api.send(path, { method: 'PATCH', json: { state: 'failed' } });
  }

  async getSchedule(target: AirflowTarget): Promise<ToolSchedule> {
    const dag = (await this.api.send(['dags', target.dag])).json(dagSchema);
    return toToolSchedule(
      dag,
      cronOf(dag) && (await this.readTimezone(target.dag)),
    );
  }

  async listTargets(): Promise<{ target: AirflowTarget; title: string }[]> {
    const targets = [];
    for await (const { page } of pages(
      this.api,
      ['dags'],
      'dags',
      listedDagSchema,
    )) {
      targets.push(
        ...page.map(dag => ({
          target: { dag: dag.dag_id },
          title: dag.dag_display_name ?? dag.dag_id,
        })),
      );
    }
    return targets;
  }

  discover(): Promise<Listing<AirflowTarget>> {
    return discover(this.api);
  }

  private async readTasks(path: string[]): Promise<Task[]> {
    const tasks = new Map<string, Task>();
    let listed = 0;
    const read = async (query = {}): Promise<void> => {
      for await (const { page } of pages(
        this.api,
        path,
        'task_instances',
        taskSchema,
        query,
      )) {
        page.forEach(task => tasks.set(nameOf(task), task));
        listed += page.length;
      }
    };
    await read();
    // Airflow 2 does not order its pages, so a task on two of them means one on none.
    if (listed > tasks.size) {
      await read({ state: 'failed' });
    }
    return [...tasks.values()];
  }

  private async readFailureHandlers(dag: string): Promise<string[]> {
    const reply = await this.api.send(['dags', dag, 'tasks'], {
      accept: [404],
    });
    return reply.status === 404 ? [] : reply.json(failureHandlersSchema);
  }

  /** Once is enough: should the zone change, the time of the next run shows it. */
  private async readTimezone(dag: string): Promise<string | undefined> {
    if (!this.timezones.has(dag)) {
      // Only the details hold a zone, and a DAG that is gone from its file has none.
      const reply = await this.api.send(['dags', dag, 'details'], {
        accept: [404],
      });
      if (reply.status !== 404) {
        this.timezones.set(dag, reply.json(timezoneSchema));
      }
    }
    return this.timezones.get(dag);
  }

  private async confirmOnce(dag: string): Promise<void> {
    if (!this.confirmed.has(dag)) {
      await this.api.send(['dags', dag]);
      this.confirmed.add(dag);
    }
  }
}
