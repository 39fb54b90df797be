import {
  ConflictError,
  NotFoundError,
  ServiceUnavailableError,
} from '@backstage/errors';
import {
  unknownName,
  type ConnectionTest,
  type Page,
  type RunnerSummary,
  type ScopeQuery,
  type SourceSummary,
  type Target,
} from 'backstage-plugin-data-refresh-common/internal';
import { groupBy, map, mapValues, max } from 'lodash';
import { keepFault, ToolFault } from '../../external/watch/ToolConnection';
import type { Watchers } from '../../external/watch/Watchers';
import {
  probesOf,
  type QueriedSource,
  type Source,
} from '../../query/sources/Source';
import type { JobTools } from '../../refresh/runner/Work';
import { failureOf } from '../../refresh/runs/failures';
import {
  ALIVE_WITHIN,
  getRunners,
  lastSeenFor,
} from '../../refresh/runs/runners';
import { getRuns } from '../../refresh/runs/RunRecord';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Board } from '../../verdict/board/Board';
import { findListed } from '../../verdict/dashboards/findListed';
import { requireAdmin } from '../access/authorize';
import type { Caller } from '../access/Caller';
import { listRunners } from '../doctor/examineReplicas';
import { tallyDashboards } from '../reads/tallyDashboards';
import { ask } from '../../query/engine/ask';
import type { Presenter } from './Presenter';
import { resolveScope } from './scope';

/** Reads and tests sources, and the runners that reach them. */
export class SourceOperations {
  constructor(
    private readonly context: SourceContext,
    private readonly board: Board,
    private readonly presenter: Presenter,
    private readonly tools: JobTools,
    private readonly watchers: Watchers,
  ) {}

  /** Admins see every source, and others those of the dashboards they can see. */
  async list(caller: Caller, query: ScopeQuery): Promise<Page<SourceSummary>> {
    const { db, sources, settings } = this.context;
    const { scope } = await resolveScope(caller, query.entity);
    const usage = mapValues(
      groupBy(
        (await this.board.read()).in(scope),
        each => each.dashboard.source,
      ),
      users => ({
        dashboards: users.length,
        failing: tallyDashboards(users).attention.counts.failing,
        lastRunId:
          max(
            users.map(({ status }) => status.failedRunId ?? status.servedRunId),
          ) ?? null,
      }),
    );
    const runs = await this.presenter.runs(
      caller,
      await getRuns(db, map(usage, 'lastRunId')),
    );
    const isAdmin = await caller.isAdmin();
    const all = isAdmin && !query.entity;

    const working = [...sources.values()].map(
      ({ name, type, kind, region = null, runner = null }) => ({
        name,
        type: type.type,
        kind,
        region,
        runner,
        mistake: null,
      }),
    );
    const mistaken = [...sources.mistakes].map(([name, mistake]) => ({
      name,
      type: String(Object(settings.sources[name]).type ?? ''),
      kind: null,
      region: null,
      runner: null,
      mistake: isAdmin ? mistake : 'Its config has a mistake.',
    }));
    const items = [...mistaken, ...working]
      .filter(({ name, kind }) => (all && kind !== 'pushed') || name in usage)
      .map(source => {
        const { name } = source;
        const run = runs.find(
          each =>
            each.id === String(usage[name]?.lastRunId) && each.source === name,
        );
        return {
          ...source,
          dashboards: usage[name]?.dashboards ?? 0,
          failing: usage[name]?.failing ?? 0,
          lastOutcome: run
            ? {
                at: run.finishedAt!,
                entityRef: run.entityRef,
                title: run.title,
                failure: run.failure,
              }
            : null,
        };
      });
    return { items, pageInfo: {} };
  }

  test(caller: Caller, name: string): Promise<ConnectionTest> {
    return caller.audited('source-test', { source: name }, async () => {
      const source = await this.require(caller, name);
      if (source.kind === 'queried') {
        return source.local ? this.probe(source) : this.lookForGateway(source);
      }
      if (source.kind === 'pushed') {
        throw new ConflictError(`Source "${name}" has no connection to test.`);
      }
      const fault = await this.watchers
        .listTargets(name)
        .then(() => undefined, keepFault);
      return {
        ok: !fault,
        message:
          fault?.message ?? 'It signed in, and listed what can be followed.',
        failure: null,
      };
    });
  }

  /** What a watched tool has that a dashboard could follow. */
  async targets(caller: Caller, name: string): Promise<Page<Target>> {
    const source = await this.require(caller, name);
    if (source.kind !== 'watched') {
      throw new ConflictError(`Source "${name}" is not a watched tool.`);
    }
    const targets = await this.watchers.listTargets(name).catch(keepFault);
    if (targets instanceof ToolFault) {
      throw new ServiceUnavailableError(targets.message);
    }
    const listed = await findListed(this.context.db, { source: name });
    const declared = new Set(
      listed.map(each => JSON.stringify(each.dashboard.target)),
    );
    const items = targets.map(({ title, target }) => ({
      title,
      target,
      declared: declared.has(
        JSON.stringify(source.type.targetSchema.safeParse(target).data),
      ),
    }));
    return { items, pageInfo: {} };
  }

  async runners(caller: Caller): Promise<Page<RunnerSummary>> {
    await requireAdmin(caller);
    return { items: await listRunners(this.context), pageInfo: {} };
  }

  private async require(caller: Caller, name: string): Promise<Source> {
    await requireAdmin(caller);
    const { sources } = this.context;
    const source = sources.get(name);
    if (!source && sources.mistakes.has(name)) {
      throw new ConflictError(sources.mistakes.get(name));
    }
    if (!source) {
      throw new NotFoundError(unknownName('source', name, [...sources.keys()]));
    }
    return source;
  }

  private async probe(source: QueriedSource): Promise<ConnectionTest> {
    const { engine, scratch } = this.tools;
    const datasets = probesOf(source);
    const result = await scratch.use(directory =>
      ask(engine, directory, { source, datasets }),
    );
    const failure = result.ok
      ? null
      : failureOf(result.failure.class, {
          ...result.failure,
          source: source.name,
        });
    return {
      ok: !failure,
      message: failure?.reason ?? 'It connected, and answered a query.',
      failure,
    };
  }

  /** Only the gateway has the credentials, so that it is alive is all that can be said from here. */
  private async lookForGateway(source: Source): Promise<ConnectionTest> {
    const { db, clock } = this.context;
    const ok =
      clock() - (lastSeenFor(await getRunners(db), source) ?? 0) < ALIVE_WITHIN;
    const state = ok
      ? 'is running and has this source. Run a dashboard to test the connection itself'
      : 'is not running, or does not have this source';
    return {
      ok,
      message: `Gateway "${source.runner}" ${state}.`,
      failure: null,
    };
  }
}
