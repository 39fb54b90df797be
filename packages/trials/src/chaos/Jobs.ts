import { setTimeout as sleep } from 'node:timers/promises';
import type { Dashboard, Page } from 'backstage-plugin-data-refresh-common';
import { DbtProject } from '../rig/DbtProject';
import { refOf } from '../rig/entities';
import { pushedIndexes } from './dashboards';
import type { Evidence, Report } from './Evidence';
import { seeded, type Between } from './planFaults';
import { pathOf, request } from './requests';
import type { Round } from './rounds';
import type { World } from './world/withWorld';

const PAUSE_MS = 1200;
const RETRY_MS = 200;
/** They differ in one model, which so leaves the catalog and returns. */
const PROJECTS = [new DbtProject(12, 1), new DbtProject(11, 1)];
const BUILDS_A_PROJECT = 10;
const FRAGILE_MODELS = ['m0', 'm4'];

const refOfNode = (id: string): string => `resource:shop/${id.split('.')[2]}`;

/**
 * Jobs that run elsewhere and report: one for each pushed dashboard, and a dbt
 * project's. Each sends a report until it is acknowledged, never sends it
 * again, and asks the next replica for the verdict before it goes on.
 */
export class Jobs {
  readonly seen: Pick<Evidence, 'reports' | 'sightings' | 'resent'> = {
    reports: [],
    sightings: [],
    resent: 0,
  };
  /** No job starts a run until this resolves. */
  held?: Promise<unknown>;
  private turn = 0;
  private runs = 0;
  private builds = 0;
  private readonly between: Between;

  constructor(
    private readonly world: World,
    private readonly round: Round,
    seed: number,
  ) {
    this.between = seeded(seed);
  }

  /** Each job fails every so often until `over`, and then succeeds once more. */
  async work(over: AbortSignal, signal: AbortSignal): Promise<void> {
    const repeat = async (
      job: (fails: boolean) => Promise<void>,
    ): Promise<void> => {
      for (let fails = false; !over.aborted;) {
        await job(fails);
        await sleep(PAUSE_MS, undefined, { signal });
        await this.held;
        fails = this.between(0, 2) === 0 ? fails : !fails;
      }
      await job(false);
    };
    await Promise.all([
      ...pushedIndexes(this.round).map(index =>
        repeat(fails => this.push(refOf(index), fails, signal)),
      ),
      repeat(fails => this.build(fails, signal)),
    ]);
  }

  /** Builds the dbt project, and says whether all of it had been discovered. */
  async discover(signal: AbortSignal): Promise<boolean> {
    await this.world.catalog.prompt();
    if (this.builds === 0) {
      await this.build(false, signal);
    }
    return (await this.discovered(signal)).length === PROJECTS[0].size;
  }

  private async push(
    dashboard: string,
    fails: boolean,
    signal: AbortSignal,
  ): Promise<void> {
    const { reports, sightings } = this.seen;
    const id = `run-${++this.runs}`;
    const startedAt = new Date(this.world.clock.now());
    const last = reports.findLast(each => each.dashboard === dashboard);
    const report = async (
      status: string,
      isBroken?: boolean,
    ): Promise<void> => {
      const path = pathOf(dashboard);
      await this.send(
        `${path}/reports`,
        signal,
        JSON.stringify({ id, status, startedAt }),
      );
      const { verdict } = await this.send<Dashboard>(path, signal);
      if (isBroken !== undefined) {
        sightings.push({
          dashboard,
          kind: 'pushed',
          after: id,
          isBroken,
          verdict,
        });
      }
    };
    // A failure stands while the next run is in progress.
    await report('running', last && last.status === 'failed');
    const status = fails ? 'failed' : 'succeeded';
    await report(status, fails);
    reports.push({ dashboard, kind: 'pushed', id, status });
  }

  private async build(fails: boolean, signal: AbortSignal): Promise<void> {
    const { clock, catalog, isReleased } = this.world;
    if (isReleased) {
      return;
    }
    const project = PROJECTS[Math.floor(this.builds++ / BUILDS_A_PROJECT) % 2];
    const broken = fails ? FRAGILE_MODELS[this.between(0, 1)] : undefined;
    const files = project.build(broken, clock.now());
    const before = await this.discovered(signal);
    for (const file of [files.results, files.manifest]) {
      await this.send('/projects/shop/artifacts', signal, file);
    }

    const { metadata, nodes, exposures } = JSON.parse(files.manifest);
    const id = metadata.invocation_id;
    const inBuild = Object.keys({ ...nodes, ...exposures }).map(refOfNode);
    const below = [...project.below(broken ?? '')].map(refOfNode);
    const kind = 'discovered';
    for (const { entityRef: dashboard, verdict, type } of await this.discovered(
      signal,
    )) {
      if (!inBuild.includes(dashboard)) {
        continue;
      }
      const failed = dashboard === `resource:shop/${broken}`;
      const isBelow = below.includes(dashboard);
      const isBroken = failed || isBelow;
      this.seen.sightings.push({
        dashboard,
        kind,
        after: id,
        isBroken,
        verdict,
      });
      // Only an entity that existed is promised every build.
      if (
        type === 'table' &&
        !isBelow &&
        before.some(each => each.entityRef === dashboard)
      ) {
        const status: Report['status'] = failed ? 'failed' : 'succeeded';
        this.seen.reports.push({ dashboard, kind, id, status });
      }
    }
    await catalog.prompt();
  }

  private async discovered(signal: AbortSignal): Promise<Dashboard[]> {
    const path = '/dashboards?project=shop';
    return (await this.send<Page<Dashboard>>(path, signal)).items;
  }

  /** Tries one replica after another, until one answers with success. */
  private async send<Reply>(
    path: string,
    signal: AbortSignal,
    body?: string,
  ): Promise<Reply> {
    const { replicas } = this.world;
    for (;;) {
      const { portal } = replicas[this.turn++ % replicas.length];
      const reply = await request(portal, path, { body });
      if (reply?.status === 200) {
        return JSON.parse(reply.text);
      }
      this.seen.resent += Number(body !== undefined);
      await sleep(RETRY_MS, undefined, { signal }).catch(cause => {
        throw new Error(`${path} kept failing: ${reply?.text}`, { cause });
      });
    }
  }
}
