import type {
  DiscoveryService,
  HttpAuthService,
  RootConfigService,
} from '@backstage/backend-plugin-api';
import type {
  ActionsRegistryService,
  MetricsService,
} from '@backstage/backend-plugin-api/alpha';
import type { EventsService } from '@backstage/plugin-events-node';
import type { SignalsService } from '@backstage/plugin-signals-node';
import type { AlertChannelType } from 'backstage-plugin-data-refresh-node';
import type { Router } from 'express';
import { Access, type AccessServices } from '../api/access/Access';
import { registerActions } from '../api/mcp/registerActions';
import { pruneActivity } from '../platform/activity';
import { noteAttempt } from '../alerting/incidents/reach';
import { pruneIncidents } from '../alerting/incidents/reviewIncidents';
import { Board } from '../verdict/board/Board';
import { Changes } from '../platform/Changes';
import type { Context } from '../platform/Context';
import { CatalogSync } from '../catalog/CatalogSync';
import { purgeRemovedDashboards } from '../catalog/removeDashboards';
import type { Engine } from '../query/engine/Engine';
import { createRouter } from '../api/http/createRouter';
import { pingHeartbeat } from '../api/metrics/pingHeartbeat';
import { publishIncidents } from '../api/metrics/publishIncidents';
import { registerMetrics } from '../api/metrics/registerMetrics';
import { signalChanges } from '../api/metrics/signalChanges';
import { createOperations } from '../api/operations/Operations';
import { OutboxSender } from '../alerting/outbox/OutboxSender';
import { resumeOutside } from '../external/reports/applyReports';
import { Watchers } from '../external/watch/Watchers';
import { reassignPlans } from '../refresh/plans/assignPlans';
import { Plans } from '../refresh/plans/Plans';
import { Channels } from '../alerting/routing/Channels';
import { checkConfiguredRoutes } from '../alerting/routing/expandRoutes';
import {
  createExecutor,
  type Executor,
} from '../refresh/runner/createExecutor';
import { pruneRuns } from '../refresh/runs/pruneRuns';
import { pruneRunners } from '../refresh/runs/runners';
import { readSources, type SourceType } from '../query/sources/readSources';
import { readHeartbeat, sweep } from '../sweep/sweep';

export interface ReplicaOptions
  extends
    AccessServices,
    Pick<Context, 'db' | 'clock' | 'logger' | 'settings'> {
  config: RootConfigService;
  discovery: DiscoveryService;
  events: EventsService;
  httpAuth: HttpAuthService;
  metrics: MetricsService;
  signals: SignalsService;
  sourceTypes: ReadonlyMap<string, SourceType>;
  channelTypes: ReadonlyMap<string, AlertChannelType>;
  /** By default, child processes of its own. */
  engine?: Engine;
}

/** One instance of the backend. It does nothing until it is called on to. */
export interface Replica extends Pick<Executor, 'runner' | 'scratch'> {
  router: Router;
  sender: OutboxSender;
  watchers: Watchers;
  registerActions(registry: ActionsRegistryService): void;
  syncCatalog(): Promise<void>;
  sweep(): Promise<void>;
  pingHeartbeat(): Promise<void>;
  /** Deletes what is no longer kept. */
  collect(): Promise<void>;
  stop(): Promise<void>;
}

export async function createReplica(options: ReplicaOptions): Promise<Replica> {
  const { db, clock, logger, settings, discovery } = options;
  const context: Context = {
    db,
    clock,
    logger,
    settings,
    sources: readSources(settings, options.sourceTypes),
    channels: Channels.fromSettings(settings, options.channelTypes),
    changes: new Changes(),
  };
  checkConfiguredRoutes(context);
  const board = new Board(context);
  registerMetrics(context, board, options.metrics);
  publishIncidents(context, options.events);
  const stopSignals = signalChanges(context, options.signals);

  const executor = await createExecutor(context, options);
  const catalogSync = new CatalogSync(context, options, resumeOutside);
  const watchers = new Watchers(context);
  const sender = new OutboxSender(context, noteAttempt);
  const plans = new Plans(context, executor.snapshots);
  const access = new Access(context, options);
  const operations = createOperations(context, {
    board,
    executor,
    plans,
    discovery,
  });

  return {
    runner: executor.runner,
    scratch: executor.scratch,
    sender,
    watchers,
    router: createRouter({
      access,
      httpAuth: options.httpAuth,
      operations,
      async isHealthy() {
        const { lastSweepAt, delayed } = await readHeartbeat(context);
        return lastSweepAt !== null && !delayed;
      },
    }),
    registerActions: registry =>
      registerActions(registry, { access, auth: options.auth, operations }),
    async syncCatalog() {
      // Mends what a replica that died between two steps of a plan's change has left.
      await reassignPlans(context);
      await catalogSync.sync();
    },
    sweep: () => sweep(context, plans, board),
    pingHeartbeat: () => pingHeartbeat(context),
    async collect() {
      await purgeRemovedDashboards(context);
      await executor.snapshots.collect();
      for (const prune of [
        pruneRuns,
        pruneIncidents,
        pruneActivity,
        pruneRunners,
      ]) {
        await prune(context);
      }
    },
    async stop() {
      stopSignals();
      await Promise.all([executor.close(), sender.stop(), watchers.stop()]);
    },
  };
}
