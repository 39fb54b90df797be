import { setTimeout as sleep } from 'node:timers/promises';
import type {
  LoggerService,
  SchedulerService,
  SchedulerServiceTaskScheduleDefinition,
} from '@backstage/backend-plugin-api';
import type { Settings } from '../platform/config/readSettings';
import { LOOK_EVERY } from '../refresh/outages/SourceProber';
import type { Replica } from './createReplica';
import { SECOND } from '../platform/time';

/** Timers may fire a little before the clock shows their time. */
const MARGIN_MS = 5;

/** Slots fall on whole seconds, so a sweep just after one finds them with no delay. */
function untilWhole(period: number): Promise<void> {
  return sleep(period - (Date.now() % period) + MARGIN_MS);
}

function ignoreIfRunning(error: Error): void {
  if (error.name !== 'ConflictError') {
    throw error;
  }
}

/** Puts a replica's recurring work on Backstage's scheduler. */
export async function scheduleTasks(
  scheduler: SchedulerService,
  logger: LoggerService,
  settings: Settings,
  replica: Replica,
): Promise<void> {
  const schedule = (
    id: string,
    when: SchedulerServiceTaskScheduleDefinition,
    work: () => Promise<void>,
  ): Promise<void> =>
    scheduler.scheduleTask({
      id,
      ...when,
      // The scheduler logs nothing when a local task fails.
      fn: () => work().catch(error => logger.error(`Task ${id} failed`, error)),
    });

  // Every replica sweeps. A global task stays claimed for over a minute after
  // its holder dies, which is just when that holder's runs need closing.
  await schedule(
    'sweep',
    {
      scope: 'local',
      frequency: { milliseconds: settings.sweepEvery },
      timeout: { minutes: 1 },
    },
    async () => {
      await untilWhole(Math.min(settings.sweepEvery, SECOND));
      await replica.sweep();
      replica.watchers.wake();
      await replica.sender.wake();
    },
  );
  await schedule(
    'source-probes',
    {
      scope: 'local',
      frequency: { milliseconds: LOOK_EVERY },
      timeout: { minutes: 1 },
    },
    async () => replica.prober.wake(),
  );
  await schedule(
    'catalog-sync',
    {
      frequency: { milliseconds: settings.catalog.every },
      timeout: { minutes: 2 },
      // The catalog may be starting up in this same process.
      initialDelay: { seconds: 2 },
    },
    replica.syncCatalog,
  );
  if (Object.keys(settings.projects).length > 0) {
    await schedule(
      'project-listings',
      { scope: 'local', frequency: { seconds: 5 }, timeout: { minutes: 1 } },
      async () => {
        replica.listings.wake();
        replica.warnings.wake();
      },
    );
    await schedule(
      'project-entities',
      {
        frequency: { seconds: 2 },
        timeout: { minutes: 2 },
        initialDelay: { seconds: 2 },
      },
      async () => {
        if (await replica.publishEntities()) {
          await scheduler.triggerTask('catalog-sync').catch(ignoreIfRunning);
        }
      },
    );
  }
  await schedule(
    'renew-decisions',
    { scope: 'local', frequency: { seconds: 2 }, timeout: { minutes: 1 } },
    async () => {
      // Not awaited, so that one user's slow listing delays no other's.
      replica.renewDecisions();
    },
  );
  await schedule(
    'verdict-history',
    {
      frequency: { seconds: 30 },
      timeout: { minutes: 10 },
      initialDelay: { seconds: 30 },
    },
    replica.recordHistory,
  );
  await schedule(
    'retention',
    {
      frequency: { minutes: 15 },
      timeout: { minutes: 15 },
      initialDelay: { minutes: 1 },
    },
    replica.collect,
  );
  if (settings.heartbeat) {
    await schedule(
      'heartbeat',
      {
        scope: 'local',
        frequency: { minutes: 1 },
        timeout: { minutes: 1 },
        initialDelay: { seconds: 5 },
      },
      replica.pingHeartbeat,
    );
  }
  await schedule(
    'scratch',
    { scope: 'local', frequency: { minutes: 5 }, timeout: { minutes: 1 } },
    () => replica.scratch.tidy(),
  );
}
