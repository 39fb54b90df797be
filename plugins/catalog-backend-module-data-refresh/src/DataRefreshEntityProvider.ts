import type {
  AuthService,
  DiscoveryService,
  LoggerService,
  SchedulerService,
} from '@backstage/backend-plugin-api';
import { ResponseError } from '@backstage/errors';
import type {
  EntityProvider,
  EntityProviderConnection,
} from '@backstage/plugin-catalog-node';
import type { EventsService } from '@backstage/plugin-events-node';
import {
  DISCOVERY_TOPIC,
  type DiscoveredEntities,
} from 'backstage-plugin-data-refresh-common/internal';

const NAME = 'data-refresh';
const TIMEOUT_MS = 60_000;
/** So that an entity which was deleted from the catalog comes back before anyone is alerted. */
const APPLY_AGAIN_AFTER_MS = 10 * 60_000;

interface Services {
  auth: AuthService;
  discovery: DiscoveryService;
  events: EventsService;
  logger: LoggerService;
  scheduler: SchedulerService;
}

/**
 * Copies the entities that the Data Refresh backend has made into the catalog.
 * It does so when an event says that they have changed, and twice a minute in
 * case the event does not arrive. While the backend does not answer, nothing is removed.
 */
export class DataRefreshEntityProvider implements EntityProvider {
  /** What this replica last applied. */
  private applied = { revision: '', at: 0 };
  private lastRead: Promise<void> = Promise.resolve();

  constructor(private readonly services: Services) {}

  getProviderName(): string {
    return NAME;
  }

  async connect(connection: EntityProviderConnection): Promise<void> {
    const { events, logger, scheduler } = this.services;
    // In turn, so that an older answer never follows a newer one.
    const refresh = (): Promise<void> =>
      (this.lastRead = this.lastRead
        .then(() => this.read(connection))
        .catch(error =>
          logger.warn(`Could not read what Data Refresh discovered: ${error}`),
        ));

    await events.subscribe({
      id: NAME,
      topics: [DISCOVERY_TOPIC],
      onEvent: refresh,
    });
    await scheduler.scheduleTask({
      id: `${NAME}:refresh`,
      scope: 'local',
      frequency: { seconds: 30 },
      timeout: { minutes: 5 },
      // The backend may be starting up in this same process.
      initialDelay: { seconds: 5 },
      fn: refresh,
    });
  }

  private async read(connection: EntityProviderConnection): Promise<void> {
    const { auth, discovery } = this.services;
    const { token } = await auth.getPluginRequestToken({
      onBehalfOf: await auth.getOwnServiceCredentials(),
      targetPluginId: NAME,
    });
    const { applied } = this;
    const isRecent = Date.now() - applied.at < APPLY_AGAIN_AFTER_MS;
    const query = new URLSearchParams(
      isRecent ? { unless: applied.revision } : {},
    );
    const response = await fetch(
      `${await discovery.getBaseUrl(NAME)}/discovered?${query}`,
      {
        headers: { Authorization: `Bearer ${token}` },
        signal: AbortSignal.timeout(TIMEOUT_MS),
      },
    );
    if (!response.ok) {
      throw await ResponseError.fromResponse(response);
    }

    const { revision, projects }: DiscoveredEntities = await response.json();
    if (projects) {
      await connection.applyMutation({
        type: 'full',
        entities: projects.flatMap(({ location, entities }) =>
          entities.map(entity => ({ entity, locationKey: location })),
        ),
      });
      this.applied = { revision, at: Date.now() };
    }
  }
}
