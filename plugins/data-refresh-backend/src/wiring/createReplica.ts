import type {
  DiscoveryService,
  HttpAuthService,
  LoggerService,
  RootConfigService,
} from '@backstage/backend-plugin-api';
import type {
  ActionsRegistryService,
  MetricsService,
} from '@backstage/backend-plugin-api/alpha';
import type { EventsService } from '@backstage/plugin-events-node';
import type { SignalsService } from '@backstage/plugin-signals-node';
import type {
  AlertChannelType,
  BlobStore,
} from 'backstage-plugin-data-refresh-node';
import type { Router } from 'express';
import { partial } from 'lodash';
import { announcePlan } from '../alerting/announcePlan';
import { DownstreamWriter } from '../alerting/downstream/DownstreamWriter';
import {
  announceCatalogErrors,
  announceHandovers,
} from '../alerting/incidents/announceCatalogChanges';
import { noteAttempt } from '../alerting/incidents/reach';
import { pruneIncidents } from '../alerting/incidents/reviewIncidents';
import { ImportSummaries } from '../alerting/ImportSummaries';
import { OutboxSender } from '../alerting/outbox/OutboxSender';
import { Channels } from '../alerting/routing/Channels';
import { checkConfiguredRoutes } from '../alerting/routing/expandRoutes';
import { Access, type AccessServices } from '../api/access/Access';
import { createRouter } from '../api/http/createRouter';
import { registerActions } from '../api/mcp/registerActions';
import { publishIncidents, signalChanges } from '../api/metrics/publishChanges';
import { registerMetrics } from '../api/metrics/registerMetrics';
import { createOperations } from '../api/operations/Operations';
import { MonthlyReports } from '../api/reliability/MonthlyReports';
import { createSelfSourceType } from '../api/self/createSelfSourceType';
import { CatalogSync } from '../catalog/CatalogSync';
import { purgeRemovedDashboards } from '../catalog/removeDashboards';
import { createSchemaFinder } from '../catalog/tables/searchPaths';
import { deliverNews, deliverResults } from '../discovery/dbt/deliverResults';
import { Discovery } from '../discovery/Discovery';
import { namesOf, readProjects } from '../discovery/Project';
import { findItems } from '../discovery/records';
import { ToolListings } from '../discovery/ToolListings';
import { ToolWarnings } from '../discovery/writeBack/ToolWarnings';
import { rejudgePushed, resumeOutside } from '../external/reports/applyReports';
import { Watchers } from '../external/watch/Watchers';
import { pruneActivity } from '../platform/activity';
import { Changes } from '../platform/Changes';
import type { Context } from '../platform/Context';
import type { Scratch } from '../platform/Scratch';
import type { Engine } from '../query/engine/Engine';
import { readSources, type SourceType } from '../query/sources/readSources';
import { reassignMaintenance } from '../refresh/maintenance/assignMaintenance';
import {
  checkConfiguredWindows,
  pruneWindows,
} from '../refresh/maintenance/windows';
import type { SourceProber } from '../refresh/outages/SourceProber';
import { reassignPlans } from '../refresh/plans/assignPlans';
import { Plans } from '../refresh/plans/Plans';
import { createExecutor } from '../refresh/runner/createExecutor';
import type { Runner } from '../refresh/runner/Runner';
import { pruneRuns } from '../refresh/runs/pruneRuns';
import { pruneRunners } from '../refresh/runs/runners';
import { healthCheck, pingHeartbeat } from '../sweep/heartbeat';
import { sweep } from '../sweep/sweep';
import { Board } from '../verdict/board/Board';
import { pruneIntervals } from '../verdict/history/intervals';
import { recordHistory } from '../verdict/history/recordHistory';
import { adderTo } from './extensionPoints';

/** The Backstage services that a replica uses. */
interface Services extends AccessServices {
  config: RootConfigService;
  discovery: DiscoveryService;
  events: EventsService;
  httpAuth: HttpAuthService;
  logger: LoggerService;
  metrics: MetricsService;
  signals: SignalsService;
}

interface ReplicaOptions extends Pick<Context, 'db' | 'clock' | 'settings'> {
  sourceTypes: ReadonlyMap<string, SourceType>;
  channelTypes: ReadonlyMap<string, AlertChannelType>;
  /** By default, the replica starts its own child processes. */
  engine?: Engine;
  blobStore?: BlobStore;
}

/** One instance of the backend. It does nothing until it is called on to. */
export interface Replica {
  runner: Runner;
  prober: SourceProber;
  scratch: Scratch;
  router: Router;
  sender: OutboxSender;
  watchers: Watchers;
  listings: ToolListings;
  warnings: ToolWarnings;
  registerActions(registry: ActionsRegistryService): void;
  syncCatalog(): Promise<void>;
  /** Resolves to whether discovered entities are on their way through the catalog. */
  publishEntities(): Promise<boolean>;
  sweep(): Promise<void>;
  /** Brings the history of verdicts up to date, and sends the monthly reports that are due. */
  recordHistory(): Promise<void>;
  pingHeartbeat(): Promise<void>;
  /** Asks the policy about users whose page is about to poll. Never rejects. */
  renewDecisions(): Promise<void>;
  /** Deletes what is no longer kept. */
  collect(): Promise<void>;
  stop(): Promise<void>;
}

export async function createReplica(
  services: Services,
  options: ReplicaOptions,
): Promise<Replica> {
  const { db, clock, settings, engine, blobStore } = options;
  const { auth, catalog, config, discovery, logger } = services;
  const board = new Board({ db, clock });
  const sourceTypes = new Map(options.sourceTypes);
  const base = { db, clock, logger, settings, changes: new Changes() };
  adderTo(sourceTypes)(createSelfSourceType({ ...base, board, auth, catalog }));
  const configured = {
    ...base,
    sources: readSources(settings, sourceTypes),
    channels: Channels.fromSettings(settings, options.channelTypes),
  };
  const context = { ...configured, projects: readProjects(configured) };
  checkConfiguredRoutes(context);
  checkConfiguredWindows(context);

  registerMetrics(context, board, services.metrics);
  publishIncidents(context, services.events);
  const stopSignals = signalChanges(context, services.signals);

  const executor = await createExecutor(context, { config, engine, blobStore });
  const catalogSync = new CatalogSync(
    context,
    services,
    {
      onNewVersions: resumeOutside,
      onEdits: rejudgePushed,
      onHandovers: partial(announceHandovers, context),
      onCatalogErrors: partial(announceCatalogErrors, context),
    },
    {
      findItems: () =>
        findItems(
          db,
          { project: namesOf(context.projects) },
          'project',
          'itemId',
          'item',
          'entityHash',
          'neverOn',
        ),
      findSchemas: createSchemaFinder(context, executor.tools),
    },
  );
  const watchers = new Watchers(context);
  const listings = new ToolListings(context, watchers);
  const warnings = new ToolWarnings(context, board, watchers);
  const discoverer = new Discovery(context, services, {
    onDeclared: project => deliverResults(context, project),
  });
  const plans = new Plans(context, partial(announcePlan, context));
  const summaries = new ImportSummaries(context, board);
  const monthlyReports = new MonthlyReports(context, board);
  const access = new Access(context, services);
  const writer = new DownstreamWriter(context, board, (user, refs) =>
    access.decisions.seenNowBy(user, refs),
  );
  const sender = new OutboxSender(context, noteAttempt, delivery =>
    writer.write(delivery),
  );
  const operations = createOperations(
    context,
    board,
    executor,
    plans,
    watchers,
    discovery,
  );

  return {
    runner: executor.runner,
    prober: executor.prober,
    scratch: executor.tools.scratch,
    sender,
    watchers,
    listings,
    warnings,
    router: createRouter({
      access,
      httpAuth: services.httpAuth,
      logger: services.logger,
      operations,
      isHealthy: healthCheck(context),
    }),
    registerActions: registry =>
      registerActions(registry, access, auth, operations),
    async syncCatalog() {
      // Completes a change of plan that a replica left half done when it died.
      await reassignPlans(context);
      await reassignMaintenance(context);
      await catalogSync.sync(await discoverer.createPlacer());
      await deliverNews(context);
    },
    publishEntities: () => discoverer.publish(),
    async sweep() {
      await sweep(context, plans, board);
      await summaries.sendDue();
    },
    async recordHistory() {
      await recordHistory(context);
      await monthlyReports.sendDue();
    },
    pingHeartbeat: () => pingHeartbeat(context),
    renewDecisions: () => access.decisions.renew(),
    async collect() {
      // What is purged may have been the cause of trouble that is not yet recorded.
      await recordHistory(context);
      await purgeRemovedDashboards(context);
      await executor.tools.snapshots.collect();
      const cutoff = clock() - settings.keep.runs;
      await pruneRuns(context, cutoff);
      await pruneIncidents(db, cutoff, clock());
      await pruneIntervals(db, clock());
      await pruneActivity(db, cutoff);
      await pruneRunners(context);
      await pruneWindows(db, clock());
      await discoverer.prune();
    },
    async stop() {
      stopSignals();
      await Promise.all([executor.close(), sender.stop(), watchers.stop()]);
      await Promise.all([listings.idle(), warnings.idle()]);
    },
  };
}
