import {
  ToolError,
  type RunReport,
  type ToolSchedule,
  type ToolSession,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { dagRunSchema, taskSchema, toRunReport, withTasks } from './dagRuns';
import {
  cronOf,
  dagSchema,
  intervalOf,
  isSwitchedOff,
  timezoneSchema,
} from './schedule';
import type { AirflowTarget } from './schemas';
import type { AirflowApi } from './signIn';

const PAGE_SIZE = 100;
const MAX_ITEMS = 20_000;

const totalSchema = z.object({ total_entries: z.int().nullish() });
const listedDagSchema = z.object({
  dag_id: z.string(),
  dag_display_name: z.string().nullish(),
});

export class AirflowSession implements ToolSession<AirflowTarget> {
  private readonly confirmed = new Set<string>();

  constructor(private readonly api: AirflowApi) {}

  async listRuns({ dag }: AirflowTarget, limit: number): Promise<RunReport[]> {
    // The default order is oldest first, and by date a new scheduled run sorts behind earlier manual ones.
    const query = { order_by: '-id', limit };
    for await (const page of this.pages(
      ['dags', dag, 'dagRuns'],
      'dag_runs',
      dagRunSchema,
      query,
    )) {
      // A backfill loads the past, so its success must not cover for a failure of the present.
      const runs = page.filter(run => run.run_type !== 'backfill');
      if (runs.length) {
        return runs.slice(0, limit).map(toRunReport);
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
    const run = toRunReport(reply.json(dagRunSchema));
    const tasks = [];
    for await (const page of this.pages(
      [...path, 'taskInstances'],
      'task_instances',
      taskSchema,
    )) {
      tasks.push(...page);
    }
    return withTasks(run, tasks);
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
    const switchedOff = isSwitchedOff(dag);
    const cron = cronOf(dag);
    if (!cron) {
      const every = intervalOf(dag);
      return { schedule: every && { every }, switchedOff };
    }
    // Only the details hold the zone, and a DAG that is gone from its file has none.
    const details = await this.api.send(['dags', target.dag, 'details'], {
      accept: [404],
    });
    const timezone =
      details.status === 404 ? undefined : details.json(timezoneSchema);
    return { schedule: timezone && { cron, timezone }, switchedOff };
  }

  async listTargets(): Promise<{ target: AirflowTarget; title: string }[]> {
    const targets = [];
    for await (const page of this.pages(['dags'], 'dags', listedDagSchema)) {
      targets.push(
        ...page.map(dag => ({
          target: { dag: dag.dag_id },
          title: dag.dag_display_name ?? dag.dag_id,
        })),
      );
    }
    return targets;
  }

  private async confirmOnce(dag: string): Promise<void> {
    if (!this.confirmed.has(dag)) {
      await this.api.send(['dags', dag]);
      this.confirmed.add(dag);
    }
  }

  /** The server may cap a page below what was asked, so a short page is not the last. */
  private async *pages<T>(
    path: string[],
    key: string,
    item: z.ZodType<T>,
    query = {},
  ): AsyncGenerator<T[]> {
    for (let offset = 0; offset < MAX_ITEMS;) {
      const reply = await this.api.send(path, {
        query: {
          limit: PAGE_SIZE,
          ...query,
          ...(offset > 0 && { limit: PAGE_SIZE, offset }),
        },
      });
      const page = reply.json(z.object({ [key]: z.array(item) }))[key];
      yield page;
      offset += page.length;
      if (
        !page.length ||
        offset >= (reply.json(totalSchema).total_entries ?? Infinity)
      ) {
        return;
      }
    }
    throw new ToolError('malformed', "Airflow's list is too long to read");
  }
}
