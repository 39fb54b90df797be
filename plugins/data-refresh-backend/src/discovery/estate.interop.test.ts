import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import knexFactory from 'knex';
import { runProgram } from '../__testUtils__/dbtProject';
import { postgresUrl } from '../__testUtils__/postgres';
import { airflow } from '../__testUtils__/realAirflow';
import { RealSuperset } from '../__testUtils__/tools';

// `npm run test:interop` starts PostgreSQL, Airflow, Superset and a portal, as docs/first-alert.md says.
const { DATA_REFRESH_URL, MAKE_KEY, SHOP_DIR } = process.env;
const LIMIT_MS = 900_000;
const DAG = 'build_shop';
const MODEL = `${SHOP_DIR}/models/orders.sql`;
const GOOD = {
  'bi/customers': 'up_to_date',
  'bi/large-orders': 'up_to_date',
  'bi/revenue': 'up_to_date',
  'etl/build_shop': 'up_to_date',
  'shop/customers': 'up_to_date',
  'shop/orders': 'up_to_date',
  'shop/paid_sales': 'up_to_date',
  'shop/raw_sales': 'not_scheduled',
  'shop/revenue': 'up_to_date',
};
const WARNING = /Data Refresh: .* \d{4}-\d\d-\d\d \d\d:\d\d UTC/;

jest.setTimeout(LIMIT_MS);

/** Repeats the assertions until they hold, since the portal works in its own time. */
async function eventually(assert) {
  const deadline = Date.now() + 120_000;
  for (;;) {
    try {
      return await assert();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await setTimeout(1000);
    }
  }
}

/** As the guest, who is in both teams. */
async function portal(path) {
  const guest = await fetch(`${DATA_REFRESH_URL}/api/auth/guest/refresh`);
  const { token } = (await guest.json()).backstageIdentity;
  const response = await fetch(`${DATA_REFRESH_URL}/api/${path}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  if (!response.ok) {
    throw new Error(`${path} answered ${await response.text()}`);
  }
  return response.json();
}

const short = ref => ref.replace('resource:', '');

async function verdicts() {
  const { items } = await portal('data-refresh/dashboards');
  return Object.fromEntries(
    items.map(each => [short(each.entityRef), each.verdict]),
  );
}

/** The notifications since the last call to `markRead`. */
const seen = new Set();
async function inbox() {
  const { notifications } = await portal(
    'notifications/notifications?limit=100',
  );
  return notifications
    .map(({ payload }) => `${payload.title}\n${payload.description}`)
    .filter(text => !seen.has(text));
}
const markRead = async () => (await inbox()).forEach(text => seen.add(text));

describe('dbt under Airflow, with Superset on top', () => {
  const superset = new RealSuperset();
  const warehouse = knexFactory({ client: 'pg', connection: postgresUrl });
  const things: Record<string, string> = {};

  /** What Superset shows on each dashboard and dataset that shows anything. */
  async function shown() {
    const texts: Record<string, string> = {};
    for (const [name, path] of Object.entries<string>(things)) {
      const { css, extra } = await superset.read(path);
      texts[name] = css || JSON.parse(extra ?? '{}').warning_markdown;
    }
    return texts;
  }

  beforeAll(async () => {
    await warehouse.raw(
      `create table sales as select 1 as id, 'paid' as status, 120 as total, 'a' as customer`,
    );
    const built = await runProgram('dbt', ['build'], {
      cwd: SHOP_DIR,
      env: process.env,
    });
    if (built.status !== 0) {
      throw new Error(built.output);
    }

    await airflow.signIn();
    await superset.connect('Warehouse', postgresUrl!);
    const revenue = await superset.addDataset('shop', 'revenue');
    const customers = await superset.addDataset('shop', 'customers');
    const large = await superset.addDataset(
      'shop',
      'large',
      'with large as (select * from orders where total > 100) select * from large',
    );
    const dashboards = {
      Revenue: await superset.addDashboard('Revenue', [revenue, customers], {
        css: 'a { color: red }',
      }),
      Large: await superset.addDashboard('Large orders', [large]),
      Customers: await superset.addDashboard('Customers', [customers]),
      Draft: await superset.addDashboard('Draft', [revenue], {
        published: false,
      }),
    };
    for (const [resource, ids] of Object.entries({
      dashboard: dashboards,
      dataset: { revenue, customers, large },
    })) {
      Object.entries(ids).forEach(
        ([name, id]) => (things[name] = `${resource}/${id}`),
      );
    }
  });
  afterAll(() => warehouse.destroy());

  it('finds the paused DAG and the published dashboards, and calls none of them green', async () => {
    await eventually(async () =>
      expect(await verdicts()).toEqual({
        'bi/customers': 'unknown',
        'bi/large-orders': 'unknown',
        'bi/revenue': 'unknown',
        'etl/build_shop': 'paused',
      }),
    );
  });

  it('joins all three after the first build, with a summary and no alert', async () => {
    const { output } = await runProgram('sh', ['-c', MAKE_KEY], {
      env: process.env,
    });
    await airflow.setVariable('data_refresh_secret', JSON.parse(output).key);
    await airflow.setVariable('data_refresh_url', DATA_REFRESH_URL);
    expect(await airflow.run(DAG)).toBe('success');
    await eventually(async () => expect(await verdicts()).toEqual(GOOD));

    const entities = await portal('catalog/entities?filter=kind=resource');
    expect(
      Object.fromEntries(
        entities.map(({ metadata, spec }) => [
          `${metadata.namespace}/${metadata.name}`,
          [spec.type, spec.owner, ...spec.dependsOn.map(short).sort()].join(
            ' ',
          ),
        ]),
      ),
    ).toEqual({
      'bi/customers': 'dashboard group:default/analytics shop/customers',
      'bi/large-orders': 'dashboard group:default/analytics shop/orders',
      'bi/revenue':
        'dashboard group:default/analytics shop/customers shop/revenue',
      'etl/build_shop': 'job group:default/data',
      'shop/customers': 'table group:default/data shop/paid_sales',
      'shop/orders': 'table group:default/data shop/paid_sales',
      'shop/paid_sales': 'table group:default/data shop/raw_sales',
      'shop/raw_sales': 'table group:default/data',
      'shop/revenue': 'table group:default/data shop/orders',
    });
    await eventually(async () => {
      const { nodes } = await portal(
        'data-refresh/dashboards/resource/bi/large-orders/lineage',
      );
      expect(nodes.map(({ entityRef }) => short(entityRef)).sort()).toEqual([
        'bi/large-orders',
        'etl/build_shop',
        'shop/orders',
        'shop/paid_sales',
        'shop/raw_sales',
      ]);
    });
    await eventually(async () =>
      expect(await inbox()).toEqual(
        Array(3).fill(expect.stringMatching(/found/i)),
      ),
    );
    expect(await shown()).toEqual({ Revenue: 'a { color: red }' });
  });

  it('shows a broken model below it alone, in one alert and in Superset', async () => {
    await markRead();
    writeFileSync(MODEL, readFileSync(MODEL, 'utf8').replace('total', 'totl'));
    expect(await airflow.run(DAG)).toBe('failed');
    await eventually(async () =>
      expect(await verdicts()).toEqual({
        ...GOOD,
        'etl/build_shop': 'failing',
        'shop/orders': 'failing',
        'shop/revenue': 'upstream_problem',
        'bi/large-orders': 'upstream_problem',
        'bi/revenue': 'upstream_problem',
      }),
    );

    const warning = expect.stringMatching(WARNING);
    await eventually(async () =>
      expect(await shown()).toEqual({
        Revenue: warning,
        Large: warning,
        revenue: warning,
        large: warning,
      }),
    );
    expect(JSON.stringify(await shown())).not.toMatch(/orders|totl/);

    await eventually(async () => expect(await inbox()).toHaveLength(1));
    const [alert] = await inbox();
    expect(alert).toMatch(/^[^\n]*orders/);
    expect(alert).toContain('Large orders');
    expect(alert).toContain('Revenue');
    expect(alert).not.toContain('Customers');
  });

  it('puts back a warning that someone deleted, beside what they wrote', async () => {
    const { revenue } = await shown();
    const extra = JSON.stringify({ warning_markdown: 'No refunds.' });
    await superset.send('PUT', things.revenue, { extra });
    await eventually(async () =>
      expect((await shown()).revenue).toBe(`${revenue}\n\nNo refunds.`),
    );
    expect(await inbox()).toHaveLength(1);
  });

  it('clears it all with the repair', async () => {
    await markRead();
    writeFileSync(MODEL, readFileSync(MODEL, 'utf8').replace('totl', 'total'));
    expect(await airflow.run(DAG)).toBe('success');
    await eventually(async () => expect(await verdicts()).toEqual(GOOD));
    await eventually(async () =>
      expect(await shown()).toEqual({
        Revenue: 'a { color: red }',
        revenue: 'No refunds.',
      }),
    );
    await eventually(async () =>
      expect(await inbox()).toEqual([expect.stringMatching(/^[^\n]*orders/)]),
    );

    const incidents = [];
    for (const name of Object.keys(GOOD)) {
      const { items } = await portal(
        `data-refresh/dashboards/resource/${name}/incidents`,
      );
      incidents.push(...items.map(({ recovered }) => [name, recovered]));
    }
    expect(incidents).toEqual([['shop/orders', true]]);
  });
});
