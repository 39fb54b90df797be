import { setUpTool } from 'backstage-plugin-data-refresh-node/testUtils';
import { AirbyteMock } from './__testUtils__/AirbyteMock';
import { airbyteToolType } from './airbyteToolType';

describe('what Airbyte has', () => {
  const tool = setUpTool(airbyteToolType, () => new AirbyteMock());
  const read = async (fields: object, stream: object = {}) => {
    tool.mock.setFields(tool.target, {
      configurations: { streams: [{ name: 'orders', ...stream }] },
      ...fields,
    });
    return (await tool.session.discover!()).items[0];
  };
  const custom = (namespaceFormat: string) => ({
    namespaceDefinition: 'custom_format',
    namespaceFormat,
  });

  it('describes a connection, and the tables that it writes', async () => {
    expect(await read({ tags: [{ name: 'core' }] })).toMatchObject({
      type: 'job',
      tags: ['core'],
      description: undefined,
      links: [
        {
          url: `${tool.mock.url}/workspaces/workspace/connections/${tool.target.connection}`,
        },
      ],
      writesTables: [
        {
          connection: { kind: 'postgres', host: 'db', port: 5432 },
          database: 'shop',
          schema: 'raw',
          name: 'orders',
        },
      ],
    });
  });

  it.each([
    ['raw', 'web_orders', { prefix: 'web_' }],
    ['sales', 'orders', { namespaceDefinition: 'source' }],
    ['in_sales', 'orders', custom('in_${SOURCE_NAMESPACE}')],
    ['raw', 'orders', custom('')],
  ])('finds %s.%s from %j', async (schema, name, fields) => {
    const { writesTables } = await read(fields, { namespace: 'sales' });
    expect(writesTables).toMatchObject([{ schema, name }]);
  });

  it('is incomplete when the list shifts between two pages', async () => {
    Array.from({ length: 100 }, () => tool.mock.addTarget());
    tool.mock.script(undefined, { json: { data: [] } });
    expect((await tool.session.discover!()).complete).toBe(false);
  });

  it('spells names as Snowflake stores them', async () => {
    tool.mock.destination.destinationType = 'snowflake';
    expect((await read({}, { name: 'Orders' })).writesTables).toMatchObject([
      { database: 'SHOP', schema: 'RAW', name: 'ORDERS' },
    ]);
  });

  it.each([
    ['postgres', {}, { name: 'Orders' }],
    ['postgres', {}, { name: 'order lines' }],
    ['postgres', { namespaceDefinition: 'source' }, {}],
    ['postgres', custom('in_${SOURCE_NAMESPACE}'), {}],
    ['postgres', { destinationId: 'other' }, {}],
    ['s3', {}, {}],
  ])('guesses no table in %s for %j and %j', async (type, fields, stream) => {
    tool.mock.destination.destinationType = type;
    expect(await read(fields, stream)).toMatchObject({
      writesTables: [],
      description: expect.stringContaining('1 of 1 streams'),
    });
  });
});
