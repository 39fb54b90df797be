import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { inspect } from 'node:util';
import {
  mockCredentials,
  mockErrorHandler,
  mockServices,
} from '@backstage/backend-test-utils';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import { durationToMillis } from 'backstage-plugin-data-refresh-common/internal';
import { DeliveryError } from 'backstage-plugin-data-refresh-node';
import express from 'express';
import request from 'supertest';
import { z } from 'zod';
import {
  emailChannelType,
  pagerDutyChannelType,
  slackChannelType,
  teamsChannelType,
  webhookChannelType,
} from '../alerting/channels';
import { readSettings } from '../platform/config/readSettings';
import { createReplica } from '../wiring/createReplica';
import { openDatabase } from '../platform/database/openDatabase';
import { ChildProcessEngine } from '../query/engine/ChildProcessEngine';
import { createFilesSourceType } from '../query/sources/files/createFilesSourceType';
import { mysqlSourceType } from '../query/sources/mysql/mysqlSourceType';
import { postgresSourceType } from '../query/sources/postgres/postgresSourceType';
import { describeOnEachDatabase } from './databases';
import { dashboardEntity } from './entities';
import { GatedEngine } from './GatedEngine';
import { provide } from './projects';
import { recordingMetrics } from './recordingMetrics';
import { SharedDatabase } from './SharedDatabase';
import { TestClient } from './TestClient';
import { at } from './times';

export const ALLOWED = ['url:https://git.example.com/acme/analytics/**'];
export const FILES = { type: 'files', tables: {}, allowedLocations: ALLOWED };

const GB = 1024 ** 3;

let openApi;

/** The user `finance` is a member of the group `finance`, and so on. */
export const userInfo = {
  getUserInfo: async ({ principal: { userEntityRef } }) => ({
    userEntityRef,
    ownershipEntityRefs: [userEntityRef.replace('user:', 'group:')],
  }),
};

/** Polls until `read` gives something truthy. */
export async function eventually(read) {
  for (let tries = 0; tries < 1000; tries++) {
    const value = await read();
    if (value) {
      return value;
    }
    await setTimeout(25);
  }
  throw new Error(`Gave up waiting for ${read}`);
}

/** Replicas on one real database, with a catalog and a clock that the test sets. */
export class TestPortal {
  /** Source types that every portal of a test file has. */
  static moduleTypes = [];

  now = at('01-04 08:00');
  entities = new Map();
  logs = [];
  audits = [];
  replicas = [];
  /** What Backstage's notifications were asked to send. */
  inbox = [];
  /** Recipients whom it refuses. */
  unreachable = new Set();
  events = [];
  signals = [];
  toolTypes = [];
  /** For the replicas that start from now on. */
  blobStore;

  catalog = {
    current: () =>
      catalogServiceMock({ entities: [...this.entities.values()] }),
    streamEntities: query => this.catalog.current().streamEntities(query),
    getEntitiesByRefs: query => this.catalog.current().getEntitiesByRefs(query),
    getEntityByRef: ref => this.catalog.current().getEntityByRef(ref),
  };

  constructor(
    readonly db,
    private readonly engine,
  ) {}

  declare(name, refresh = {}, options = {}) {
    this.entities.set(name, dashboardEntity(name, refresh, options));
  }

  setTime(text) {
    this.now = at(text);
  }

  pass(duration) {
    this.now += durationToMillis(duration);
  }

  /** Starts a replica, which has read the catalog unless `sync` is false. */
  async start(dataRefresh = {}, { sync = true, ownEngine = false } = {}) {
    const config = mockServices.rootConfig({
      data: {
        app: { baseUrl: 'https://portal.example.com' },
        dataRefresh: { sources: { files: FILES }, ...dataRefresh },
      },
    });
    const log = (...entry) => this.logs.push(inspect(entry));
    const clock = () => this.now;
    const pass = duration => this.pass(duration);
    const provideTo = replica => provide(this, replica);
    const auth = mockServices.auth();
    const permissions = mockServices.permissions();

    const metrics = recordingMetrics();
    const gate = new GatedEngine(this.engine);
    const files = createFilesSourceType({
      urlReader: mockServices.urlReader.mock(),
      maxDownloadSize: GB,
    });
    const parts = {
      settings: readSettings(config),
      clock,
      db: await openDatabase(mockServices.database({ knex: this.db })),
      blobStore: this.blobStore,
      engine: ownEngine ? undefined : gate,
      sourceTypes: new Map([
        ['files', files],
        ['postgres', postgresSourceType],
        ['mysql', mysqlSourceType],

        ...[...TestPortal.moduleTypes, ...this.toolTypes].map(each => [
          each.type,
          each,
        ]),
      ]),
      channelTypes: new Map(
        [
          this.notifications(),
          emailChannelType,
          slackChannelType,
          teamsChannelType,
          pagerDutyChannelType,
          webhookChannelType,
        ].map(each => [each.type, each]),
      ),
    };
    const services = {
      config,
      catalog: this.catalog,
      events: { publish: async event => this.events.push(event) },
      metrics,
      signals: { publish: async signal => this.signals.push(signal) },
      discovery: {
        getExternalBaseUrl: async id => `https://portal.example.com/api/${id}`,
      },
      logger: { error: log, warn: log, info: log, debug: log },
      auditor: {
        createEvent: async ({ eventId, meta }) => ({
          success: async () => this.audits.push({ eventId, ...meta }),
          fail: async () =>
            this.audits.push({ eventId, ...meta, failed: true }),
        }),
      },
      auth,
      httpAuth: mockServices.httpAuth({ pluginId: 'data-refresh' }),
      permissions,
      userInfo,
    };
    const replica = await createReplica(services, parts);

    const server = express()
      .use('/api/data-refresh', replica.router)
      .use(mockErrorHandler())
      .listen(0, '127.0.0.1');
    await once(server, 'listening');
    openApi ??= (await request(server).get('/api/data-refresh/openapi.json'))
      .body;
    const owner = mockCredentials.user.header('user:default/finance');

    const started = {
      ...replica,
      gate,
      metrics,
      permissions,
      server,
      api: new TestClient(server, openApi, owner),
      /** Sweeps, and starts whatever is queued. */
      async begin() {
        await replica.sweep();
        await replica.runner.wake();
      },
      /** Asks the tools for whatever is due. */
      async watch() {
        replica.watchers.wake();
        await replica.watchers.idle();
      },
      /** Probes the sources that something is waiting for. */
      async probe() {
        replica.prober.wake();
        await replica.prober.idle();
      },
      /** Lists the tools that are due, and takes all projects through the catalog. */
      async discover() {
        replica.listings.wake();
        await replica.listings.idle();
        await replica.publishEntities();
        await provideTo(started);
        await replica.syncCatalog();
      },
      /** The same, to the end of those runs. */
      async work() {
        await started.begin();
        await replica.runner.idle();
      },
      /** Runs what is due, and then sends what that gives rise to. */
      async settle() {
        await started.work();
        await started.watch();
        await replica.sweep();
        await started.deliver();
      },
      async deliver() {
        await replica.sender.wake();
        await replica.sender.idle();
      },
      /** Settles every `step` for `duration`. */
      async live(duration, step = '1m') {
        const end = clock() + durationToMillis(duration);
        while (clock() < end) {
          pass(step);
          await started.settle();
        }
      },
      async run(name, options?) {
        const { id } = await started.api.runNow(name, options);
        await replica.runner.idle();
        return started.api.ok('get', `/runs/${id}`);
      },
    };
    this.replicas.push(started);
    if (sync) {
      await replica.syncCatalog();
    }
    return started;
  }

  private notifications() {
    return {
      type: 'notifications',
      settingsSchema: z.object({}),
      send: async (_, message, { recipient }) => {
        if (this.unreachable.has(recipient)) {
          throw new DeliveryError('It has no members in the catalog');
        }
        this.inbox.push({ ...message, recipient });
      },
    };
  }

  async close() {
    for (const replica of this.replicas) {
      await replica.stop();
      replica.server.close();
    }
  }
}

/** Runs a suite on each database engine, handing every test a new portal. */
export function describePortal(name, suite, only?) {
  describeOnEachDatabase(
    name,
    createDatabase => {
      const shared = new SharedDatabase(createDatabase);
      let engine;
      let portal;
      beforeAll(() => {
        engine = new ChildProcessEngine({
          logger: mockServices.logger.mock(),
          maxParallel: 2,
          memoryLimit: GB,
          maxSnapshotSize: GB,
          secrets: [],
        });
      });
      afterEach(() => portal?.close());
      afterAll(() => engine.close());

      suite(async ({ migrated = true } = {}) => {
        const db = await (migrated ? shared.take() : createDatabase());
        portal = new TestPortal(db, engine);
        return portal;
      });
    },
    only,
  );
}
