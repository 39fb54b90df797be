import { randomUUID } from 'node:crypto';
import {
  MockServer,
  type MockReply,
  type MockRequest,
} from 'backstage-plugin-data-refresh-node/testUtils';

export interface MockDataset {
  id: number;
  table_name: string;
  catalog: string | null;
  schema: string | null;
  sql: string | null;
  extra: string | null;
  /** The user may not see it. */
  hidden?: boolean;
}

export interface MockDashboard {
  id: number;
  dashboard_title: string;
  published: boolean;
  css: string | null;
  owners: object[];
  tags: object[];
  datasets: MockDataset[];
  changed_on_utc: string;
}

const CSRF = 'mock-csrf';
const COOKIE = 'session=mock-session';
const NOT_FOUND = { status: 404, json: { message: 'Not found' } };
const FORBIDDEN = { status: 403, json: { message: 'Forbidden' } };

/** Superset with one database, named Warehouse. */
export class SupersetMock extends MockServer {
  /** Undefined if the user may not read it. */
  uri: string | undefined = 'postgresql://reader:XXXXXXXXXX@db:5432/shop';
  readonly dashboards: MockDashboard[] = [];
  readonly datasets: MockDataset[] = [];
  /** What the user does not own, and so cannot change. */
  readonly locked = new Set<object>();
  private token?: string;
  private changes = 0;

  get settings(): { url: string; username: string; password: string } {
    return { url: this.url, username: 'mock-user', password: 'mock-password' };
  }

  get writes(): MockRequest[] {
    return this.requests.filter(({ method }) => method === 'PUT');
  }

  addDataset(name: string, fields: Partial<MockDataset> = {}): MockDataset {
    const dataset = {
      id: this.datasets.length + 1,
      table_name: name,
      catalog: 'shop',
      schema: 'sales',
      sql: null,
      extra: null,
      ...fields,
    };
    this.datasets.push(dataset);
    return dataset;
  }

  addDashboard(
    title: string,
    datasets: MockDataset[] = [],
    fields: Partial<MockDashboard> = {},
  ): MockDashboard {
    const dashboard = {
      id: this.dashboards.length + 1,
      dashboard_title: title,
      published: true,
      css: null,
      owners: [],
      tags: [{ id: 1, name: 'type:dashboard', type: 2 }],
      datasets,
      changed_on_utc: '',
    };
    this.dashboards.push(dashboard);
    return this.edit(dashboard, fields);
  }

  edit<T extends object>(
    thing: T,
    fields: Partial<MockDashboard | MockDataset>,
  ): T {
    const changedOn = new Date(++this.changes).toISOString();
    return Object.assign(thing, fields, { changed_on_utc: changedOn });
  }

  /** As a new `SECRET_KEY` does. */
  voidTokens(): void {
    this.token = undefined;
  }

  protected answer(request: MockRequest): MockReply {
    const { method, headers, body } = request;
    const path = request.path.replace('/api/v1/', '');
    if (path === 'security/login') {
      const { username, password, provider } = JSON.parse(body);
      return provider === 'db' &&
        username === this.settings.username &&
        password === this.settings.password
        ? { json: { access_token: (this.token ??= randomUUID()) } }
        : { status: 401, json: { message: 'Not authorized' } };
    }
    if (headers.authorization !== `Bearer ${this.token}`) {
      return { status: 422, json: { msg: 'Signature verification failed' } };
    }
    if (path === 'security/csrf_token/') {
      return {
        headers: { 'set-cookie': `${COOKIE}; HttpOnly; Path=/` },
        json: { result: CSRF },
      };
    }
    if (
      method === 'PUT' &&
      (headers['x-csrftoken'] !== CSRF || headers.cookie !== COOKIE)
    ) {
      return {
        status: 400,
        json: { errors: [{ message: 'The CSRF token is missing.' }] },
      };
    }
    if (path === 'database/1/connection') {
      return this.uri
        ? { json: { result: { sqlalchemy_uri: this.uri } } }
        : FORBIDDEN;
    }
    const [resource, id, part] = path.split('/');
    if (id === undefined) {
      return { status: 308, headers: { location: `${request.path}/` } };
    }
    const things: (MockDashboard | MockDataset)[] =
      resource === 'dashboard'
        ? this.dashboards
        : this.datasets.filter(each => !each.hidden);
    if (id === '') {
      return page(request.query.get('q') ?? '', things);
    }
    const thing = things.find(each => each.id === Number(id));
    if (!thing) {
      return NOT_FOUND;
    }
    if (part === 'datasets' && 'datasets' in thing) {
      return {
        json: { result: thing.datasets.map(each => ({ id: each.id })) },
      };
    }
    if (method === 'PUT' && this.locked.has(thing)) {
      return FORBIDDEN;
    }
    return {
      json: {
        result: method === 'PUT' ? this.edit(thing, JSON.parse(body)) : thing,
      },
    };
  }
}

/** A listed dashboard has neither its CSS nor its datasets. */
function page(q: string, things: object[]): MockReply {
  if (q.includes('order_column:id')) {
    return { status: 400, json: { message: 'Invalid order by column: id' } };
  }
  const size = Math.min(100, Number(/page_size:(\d+)/.exec(q)?.[1] ?? 20));
  const start = size * Number(/page:(\d+)/.exec(q)?.[1] ?? 0);
  const result = things
    .slice(start, start + size)
    .map(thing =>
      'css' in thing
        ? { ...thing, css: undefined, datasets: undefined }
        : { ...thing, database: { id: 1, database_name: 'Warehouse' } },
    );
  return { json: { count: things.length, result } };
}
