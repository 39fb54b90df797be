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
import { Access, type AccessServices } from './access/Access';
import { registerActions } from './actions/registerActions';
import { pruneActivity } from './activity/activity';
import { noteAttempt } from './alerts/reach';
import { pruneIncidents } from './alerts/reviewIncidents';
import { Board } from './board/Board';
import { Changes } from './Changes';
import type { Context } from './Context';
import { CatalogSync } from './dashboards/CatalogSync';
import { purgeRemovedDashboards } from './dashboards/removeDashboards';
import type { Engine } from './engine/Engine';
import { createRouter } from './http/createRouter';
import { pingHeartbeat } from './monitoring/pingHeartbeat';
import { publishIncidents } from './monitoring/publishIncidents';
import { registerMetrics } from './monitoring/registerMetrics';
import { signalChanges } from './monitoring/signalChanges';
import { createOperations } from './operations/Operations';
import { Courier } from './outbox/Courier';
import { resumeOutside } from './outside/applyReports';
import { Watchers } from './outside/Watchers';
import { reassignPlans } from './plans/assignPlans';
import { Plans } from './plans/Plans';
import { Channels } from './routing/Channels';
import { checkConfiguredRoutes } from './routing/expandRoutes';
import { openWorkshop, type Workshop } from './runner/openWorkshop';
import { pruneRuns } from './runs/pruneRuns';
import { pruneRunners } from './runs/runners';
import { readSources, type SourceType } from './sources/readSources';
import { readHeartbeat, sweep } from './sweep/sweep';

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
export interface Replica extends Pick<Workshop, 'runner' | 'scratch'> {
  router: Router;
  courier: Courier;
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

  const workshop = await openWorkshop(context, options);
  const catalogSync = new CatalogSync(context, options, resumeOutside);
  const watchers = new Watchers(context);
  const courier = new Courier(context, noteAttempt);
  const plans = new Plans(context, workshop.snapshots);
  const access = new Access(context, options);
  const operations = createOperations(context, {
    board,
    workshop,
    plans,
    discovery,
  });

  return {
    runner: workshop.runner,
    scratch: workshop.scratch,
    courier,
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
      await workshop.snapshots.collect();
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
      await Promise.all([workshop.close(), courier.stop(), watchers.stop()]);
    },
  };
}
