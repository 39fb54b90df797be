import { tmpdir } from 'node:os';
import type {
  HttpAuthService,
  LoggerService,
  RootConfigService,
} from '@backstage/backend-plugin-api';
import type { MetricsService } from '@backstage/backend-plugin-api/alpha';
import type { EventsService } from '@backstage/plugin-events-node';
import type {
  AlertChannelType,
  QuerySourceType,
} from 'backstage-plugin-data-refresh-node';
import type { Router } from 'express';
import type { Knex } from 'knex';
import { Access, type AccessServices } from './access/Access';
import { noteAttempt } from './alerts/reach';
import { pruneIncidents } from './alerts/reviewIncidents';
import { Changes } from './Changes';
import { publishIncidents, registerMetrics } from './monitoring/observe';
import { pingHeartbeat } from './monitoring/pingHeartbeat';
import { AlertOperations } from './operations/AlertOperations';
import { PlanOperations } from './operations/PlanOperations';
import { Courier } from './outbox/Courier';
import { reassignPlans } from './plans/assignPlans';
import { Plans } from './plans/Plans';
import { Channels } from './routing/Channels';
import { checkConfiguredRoutes } from './routing/expandRoutes';
import type { Settings } from './config/readSettings';
import type { Context } from './Context';
import { CatalogSync } from './dashboards/CatalogSync';
import { purgeRemovedDashboards } from './dashboards/removeDashboards';
import { ChildProcessEngine } from './engine/ChildProcessEngine';
import type { Engine } from './engine/Engine';
import { createRouter } from './http/createRouter';
import { CheckOperations } from './operations/CheckOperations';
import { DashboardOperations } from './operations/DashboardOperations';
import { DataOperations } from './operations/DataOperations';
import { Presenter } from './operations/Presenter';
import { RunOperations } from './operations/RunOperations';
import { Runner } from './runner/Runner';
import { pruneRuns } from './runs/pruneRuns';
import { Scratch } from './scratch/Scratch';
import { SnapshotStore } from './snapshots/SnapshotStore';
import { readSources } from './sources/readSources';
import { readHeartbeat, sweep } from './sweep/sweep';
import type { Clock } from './time';

export interface ReplicaOptions extends AccessServices {
  config: RootConfigService;
  db: Knex;
  events: EventsService;
  metrics: MetricsService;
  httpAuth: HttpAuthService;
  logger: LoggerService;
  clock: Clock;
  settings: Settings;
  sourceTypes: ReadonlyMap<string, QuerySourceType>;
  channelTypes: ReadonlyMap<string, AlertChannelType>;
  /** By default, child processes of its own. */
  engine?: Engine;
}

/** One instance of the backend. It does nothing until it is called on to. */
export interface Replica {
  router: Router;
  runner: Runner;
  courier: Courier;
  scratch: Scratch;
  syncCatalog(): Promise<void>;
  sweep(): Promise<void>;
  pingHeartbeat(): Promise<void>;
  /** Deletes what is no longer kept. */
  collect(): Promise<void>;
  stop(): Promise<void>;
}

export async function createReplica(options: ReplicaOptions): Promise<Replica> {
  const { clock, config, db, logger, settings } = options;
  const sources = readSources(settings, options.sourceTypes);
  const channels = new Channels(settings, options.channelTypes);
  const changes = new Changes();
  const context: Context = {
    db,
    clock,
    logger,
    settings,
    sources,
    channels,
    changes,
  };
  checkConfiguredRoutes(context);
  registerMetrics(context, options.metrics);
  publishIncidents(context, options.events);

  const scratch = await Scratch.create(
    config.getOptionalString('backend.workingDirectory') ?? tmpdir(),
  );
  const engine =
    options.engine ??
    new ChildProcessEngine({
      logger,
      maxParallel: settings.maxParallel,
      memoryLimit: settings.memoryLimit,
      maxSnapshotSize: settings.maxSnapshotSize,
      secrets: [...sources.values()].flatMap(source =>
        source.type.secrets(source.settings),
      ),
    });
  const snapshots = new SnapshotStore(context, scratch);
  const tools = { engine, scratch, snapshots };
  const runner = new Runner(context, tools);
  const catalogSync = new CatalogSync(context, options);
  const courier = new Courier(context, noteAttempt);
  const plans = new Plans(context, snapshots);
  const presenter = new Presenter(context, snapshots);

  const router = createRouter({
    access: new Access(context, options),
    httpAuth: options.httpAuth,
    operations: {
      dashboards: new DashboardOperations(context, presenter),
      runs: new RunOperations(context, presenter, () => runner.wake()),
      checks: new CheckOperations(context, tools),
      alerts: new AlertOperations(context, presenter),
      plans: new PlanOperations(context, plans),
      data: new DataOperations(context, tools),
    },
    async isHealthy() {
      const { lastSweepAt, delayed } = await readHeartbeat(context);
      return lastSweepAt !== null && !delayed;
    },
  });

  return {
    router,
    runner,
    scratch,
    courier,
    async syncCatalog() {
      // Mends what a replica that died between two steps of a plan's change has left.
      await reassignPlans(context);
      await catalogSync.sync();
    },
    sweep: () => sweep(context, plans),
    pingHeartbeat: () => pingHeartbeat(context),
    async collect() {
      await purgeRemovedDashboards(context);
      await snapshots.collect();
      await pruneRuns(context);
      await pruneIncidents(context);
    },
    async stop() {
      await Promise.all([runner.stop(), courier.stop()]);
      await engine.close();
      await scratch.close();
    },
  };
}
