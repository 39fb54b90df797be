import {
  ToolError,
  type Listing,
  type RunReport,
  type ToolSchedule,
  type ToolSession,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { discover } from './discover';
import {
  asIncrement,
  fromJob,
  fromListedJob,
  isIncremental,
  isRefresh,
  jobFilter,
  jobListSchema,
  jobSchema,
  type Job,
} from './jobs';
import { listOf, paginationSchema, subjectId } from './replies';
import { scheduleSchema, tasksOf, toToolSchedule, type Task } from './schedule';
import type { TableauTarget } from './schemas';
import type { SiteClient } from './signIn';

const PAGE_SIZE = 1000;
const MAX_PAGES = 50;

type Kind = 'datasource' | 'workbook';

const namedSchema = z.object({
  id: z.string(),
  name: z.string(),
  project: z.object({ name: z.string().optional() }).optional(),
});

function partsOf(target: TableauTarget): { kind: Kind; id: string } {
  return 'datasource' in target
    ? { kind: 'datasource', id: target.datasource }
    : { kind: 'workbook', id: target.workbook };
}

/** What is remembered of a target, so that an idle poll takes one request. */
interface Known {
  name: string;
  /** For each recent job of that name, the id of what it refreshed, if Tableau says. */
  subjects: Map<string, string | undefined>;
  /** The recent jobs that are incremental, which only the list says. */
  increments?: Set<string>;
  /** At least `count` of its runs were created at or after `since`. */
  recent?: { since: number; count: number };
}

export class TableauSession implements ToolSession<TableauTarget> {
  private readonly known = new Map<string, Known>();

  constructor(private readonly site: SiteClient) {}

  /** The list names a job's subject only by title, so each new job is read once to confirm it by id. */
  async listRuns(target: TableauTarget, limit: number): Promise<RunReport[]> {
    const { id } = partsOf(target);
    const known = this.known.get(id) ?? (await this.learn(target));
    const since =
      known.recent && known.recent.count >= limit
        ? known.recent.since
        : undefined;
    const jobs = (
      await this.readAll('jobs', jobListSchema, {
        filter: jobFilter(known.name, since),
      })
    )
      .filter(job => isRefresh(job) && (job.title ?? known.name) === known.name)
      .sort((a, b) => b.createdAt - a.createdAt);

    known.increments = new Set(jobs.filter(isIncremental).map(job => job.id));
    const runs: RunReport[] = [];
    for (const job of jobs) {
      const run = fromListedJob(job);
      const subject = await this.subjectOf(run, known);
      // A job that cannot be confirmed may count against the target, but never for it.
      if (
        subject === id ||
        (subject === undefined && run.status === 'failed')
      ) {
        runs.push(isIncremental(job) ? asIncrement(run) : run);
      }
      if (runs.length === limit) {
        known.recent = { since: job.createdAt, count: limit };
        break;
      }
    }
    const listed = new Set(jobs.map(job => job.id));
    known.subjects = new Map(
      [...known.subjects].filter(([jobId]) => listed.has(jobId)),
    );
    return runs;
  }

  async getRun(
    target: TableauTarget,
    id: string,
  ): Promise<RunReport | undefined> {
    const job = await this.readJob(id);
    const subject = subjectId(job?.extractRefreshJob);
    const targetId = partsOf(target).id;
    if (!job || (subject !== undefined && subject !== targetId)) {
      return undefined;
    }
    return this.known.get(targetId)?.increments?.has(id)
      ? asIncrement(fromJob(job))
      : fromJob(job);
  }

  /** Tableau has no page for one job, so this is the site's list of them. */
  async getRunUrl(): Promise<string> {
    return this.site.pageOf(['jobs']);
  }

  async trigger(target: TableauTarget): Promise<string> {
    const { kind, id } = partsOf(target);
    const reply = await this.site.send([`${kind}s`, id, 'refresh'], {
      method: 'POST',
      json: {},
    });
    return reply.json(jobSchema).id;
  }

  async cancel(_target: TableauTarget, id: string): Promise<void> {
    await this.site.send(['jobs', id], { method: 'PUT' });
  }

  async getSchedule(target: TableauTarget): Promise<ToolSchedule> {
    // Jobs are found by name, so this slow cycle is also where a rename is noticed.
    await this.learn(target);
    const reply = await this.site.send(['tasks', 'extractRefreshes']);
    const tasks = [];
    for (const task of reply.json(tasksOf(partsOf(target).id))) {
      tasks.push(await this.withDetails(task));
    }
    return toToolSchedule(tasks);
  }

  async listTargets(): Promise<{ target: TableauTarget; title: string }[]> {
    const targets = [];
    for (const kind of ['datasource', 'workbook'] as const) {
      const schema = z
        .object({ [`${kind}s`]: z.object({ [kind]: listOf(namedSchema) }) })
        .transform(reply => reply[`${kind}s`][kind]);
      for (const { id, name, project } of await this.readAll(
        `${kind}s`,
        schema,
      )) {
        targets.push({
          target: kind === 'datasource' ? { datasource: id } : { workbook: id },
          title: project?.name ? `${project.name} / ${name}` : name,
        });
      }
    }
    return targets;
  }

  discover(): Promise<Listing<TableauTarget>> {
    return discover(this.site);
  }

  /** Tableau Server names a task's schedule, and gives its details only to a server administrator. */
  private async withDetails(task: Task): Promise<Task> {
    const { id, frequencyDetails } = task.schedule;
    if (!id || frequencyDetails) {
      return task;
    }
    const reply = await this.site.send(['schedules', id], {
      onServer: true,
      accept: [403, 404, 405],
    });
    return reply.status < 300
      ? { ...task, ...reply.json(z.object({ schedule: scheduleSchema })) }
      : task;
  }

  private async learn(target: TableauTarget): Promise<Known> {
    const { kind, id } = partsOf(target);
    const { name } = (await this.site.send([`${kind}s`, id])).json(
      z.object({ [kind]: namedSchema }),
    )[kind];
    const before = this.known.get(id);
    const known =
      before?.name === name ? before : { name, subjects: new Map() };
    this.known.set(id, known);
    return known;
  }

  private async subjectOf(
    run: RunReport,
    { subjects }: Known,
  ): Promise<string | undefined> {
    if (subjects.has(run.id)) {
      return subjects.get(run.id);
    }
    const subject = subjectId((await this.readJob(run.id))?.extractRefreshJob);
    // An open job may yet come to name its subject.
    if (subject !== undefined || run.finishedAt !== undefined) {
      subjects.set(run.id, subject);
    }
    return subject;
  }

  private async readJob(id: string): Promise<Job | undefined> {
    const reply = await this.site.send(['jobs', id], { accept: [404] });
    return reply.status === 404 ? undefined : reply.json(jobSchema);
  }

  /** The order of a list is not documented, so only all its pages are sure to hold the newest. */
  private async readAll<T>(
    resource: string,
    schema: z.ZodType<T[]>,
    query = {},
  ): Promise<T[]> {
    const items: T[] = [];
    for (let pageNumber = 1; pageNumber <= MAX_PAGES; pageNumber++) {
      const reply = await this.site.send([resource], {
        query: { ...query, pageSize: PAGE_SIZE, pageNumber },
      });
      const page = reply.json(schema);
      items.push(...page);
      if (
        !page.length ||
        items.length >= reply.json(paginationSchema).pagination.totalAvailable
      ) {
        return items;
      }
    }
    throw new ToolError('malformed', "Tableau's list is too long to read");
  }
}
