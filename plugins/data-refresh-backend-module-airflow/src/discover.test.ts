import { setUpTool } from 'backstage-plugin-data-refresh-node/testUtils';
import { AirflowMock } from './__testUtils__/AirflowMock';
import { airflowToolType } from './airflowToolType';

describe.each([2, 3] as const)('what Airflow %d has', version => {
  const tool = setUpTool(airflowToolType, () => new AirflowMock(version));
  const add = (dag: string, fields = {}) => {
    const target = tool.mock.addTarget(dag, { dag });
    tool.mock.setFields(target, fields);
    return target;
  };
  const find = async (id: string) =>
    (await tool.session.discover!()).items.find(item => item.id === id);

  it('describes a DAG, without the default owner', async () => {
    add('load', {
      description: 'Loads orders',
      owners: ['finance', 'airflow', 'data'],
      tags: [{ name: 'nightly' }, { name: 'core' }],
    });
    expect(await find('load')).toMatchObject({
      type: 'job',
      description: 'Loads orders',
      owners: ['data', 'finance'],
      tags: ['core', 'nightly'],
      links: [{ url: `${tool.mock.url}/dags/load` }],
    });
  });

  it('keeps a DAG that no longer imports, and drops one that was deleted', async () => {
    const gone = version === 2 ? { is_active: false } : { is_stale: true };
    add('broken', { ...gone, has_import_errors: true });
    const writers = [add('deleted', gone)];
    tool.mock.addAsset('orders', { writers, readers: [add('reader')] });
    expect(await find('broken')).toMatchObject({ switchedOff: true });
    expect(await find('deleted')).toBeUndefined();
    expect((await find('reader'))?.reads).toEqual([]);
  });

  it('links a DAG to those that write its assets, and never to itself', async () => {
    const [a, b, c] = ['a', 'b', 'c'].map(dag => add(dag));
    tool.mock.addAsset('s3://lake/x', { writers: [b, a], readers: [c, a] });
    tool.mock.addAsset('refunds', { writers: [a], readers: [c] });
    expect((await find('a'))?.reads).toBeUndefined();
    expect((await find('c'))?.reads).toEqual(['a', 'b']);
  });

  it.each([
    [
      'postgres://db:5432/shop/raw/Big%20Orders',
      {
        connection: { kind: 'postgres', host: 'db', port: 5432 },
        database: 'shop',
        schema: 'raw',
        name: 'Big Orders',
      },
    ],
    [
      'mysql://db/shop/orders',
      {
        connection: { kind: 'mysql', host: 'db' },
        schema: 'shop',
        name: 'orders',
      },
    ],
    ['postgres://db/orders', undefined],
    ['postgres:///shop/raw/orders', undefined],
    ['postgres://db/a/b/100%', undefined],
    ['s3://lake/shop/raw/orders', undefined],
    ['shop.raw.orders', undefined],
  ])('reads the table of %s', async (uri, table) => {
    tool.mock.addAsset(uri, { writers: [add('a')], readers: [add('b')] });
    expect((await find('a'))?.writesTables).toEqual(table && [table]);
    expect((await find('b'))?.readsTables).toEqual(table && [table]);
    expect((await find('b'))?.reads).toEqual(table ? undefined : ['a']);
  });

  it('says so when it may not read assets', async () => {
    tool.mock.script(undefined, { status: 403 });
    expect(await tool.session.discover!()).toMatchObject({
      complete: true,
      items: [{ unknownReads: expect.stringContaining('assets') }],
    });
  });

  it('is incomplete when the list shrinks between two pages', async () => {
    const dag = (id: string) => ({ dag_id: id, is_paused: false, owners: [] });
    tool.mock.script(
      { json: { dags: [dag('a'), dag('b')], total_entries: 4 } },
      { json: { dags: [dag('d')], total_entries: 3 } },
    );
    expect((await tool.session.discover!()).complete).toBe(false);
  });
});
