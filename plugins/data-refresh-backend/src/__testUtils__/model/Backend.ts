import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { mockCredentials } from '@backstage/backend-test-utils';
import { memoize } from 'lodash';
import { pathOf } from '../TestClient';
import { TestPortal } from '../TestPortal';

const AUTHORIZATION = mockCredentials.service.header();

const refOf = ({ metadata }) => `resource:default/${metadata.name}`;

/** A catalog of nothing but dashboards, which need not be filtered. */
function catalogOf(entities) {
  const find = refs => {
    const byRef = new Map(entities().map(each => [refOf(each), each]));
    return refs.map(ref => byRef.get(ref));
  };
  return {
    async *streamEntities() {
      yield entities();
    },
    getEntitiesByRefs: async query => ({ items: find(query.entityRefs) }),
    getEntityByRef: async ref => find([ref])[0],
  };
}

/** The real backend, called over HTTP with as little as possible around each request. */
export class Backend {
  static async start(db, { engine, entities, now }) {
    const portal = new TestPortal(db, engine);
    Object.assign(portal, { catalog: catalogOf(entities), now });
    const replica = await portal.start({ maxParallel: 250 }, { sync: false });
    if (db.client.dialect === 'sqlite3') {
      // Knex prepares each statement anew, which takes a seventh of the time.
      const connection = await db.client.acquireConnection();
      connection.prepare = memoize(connection.prepare);
      await db.client.releaseConnection(connection);
    }
    return new Backend(portal, replica);
  }

  private readonly agent = new Agent({ keepAlive: true });

  private constructor(
    readonly portal,
    readonly replica,
  ) {}

  async send(method, path, body?) {
    const sent = request({
      host: '127.0.0.1',
      port: this.replica.server.address().port,
      path: `/api/data-refresh${path}`,
      method,
      agent: this.agent,
      headers: { Authorization: AUTHORIZATION },
    });
    const [response] = await once(sent.end(JSON.stringify(body)), 'response');
    return { status: response.statusCode, text: await text(response) };
  }

  /** The JSON of a reply that must be a success. */
  async ok(method, path, body?) {
    const reply = await this.send(method, path, body);
    if (reply.status >= 300) {
      throw new Error(`${path} answered ${reply.status}: ${reply.text}`);
    }
    return JSON.parse(reply.text);
  }

  async key({ name }, purpose) {
    return (await this.ok('POST', `${pathOf(name)}/keys`, { purpose })).key;
  }

  /** The rows of the list, by name. A batch of histories fits one page. */
  async list(query = '') {
    const { items } = await this.ok('GET', `/dashboards?limit=500&${query}`);
    return new Map(items.map(row => [row.name, row]));
  }

  /** The lines of the reliability report, by name. */
  async reliability(period) {
    const [from, to] = [period.from, period.to].map(time =>
      new Date(time).toISOString(),
    );
    const { items } = await this.ok(
      'GET',
      `/reliability?from=${from}&to=${to}`,
    );
    return new Map(items.map(item => [item.entityRef.split('/')[1], item]));
  }

  async close() {
    this.agent.destroy();
    await this.portal.close();
    await this.portal.db.destroy();
  }
}
