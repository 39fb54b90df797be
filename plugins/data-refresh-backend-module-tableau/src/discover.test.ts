import { randomUUID } from 'node:crypto';
import { setUpTool } from 'backstage-plugin-data-refresh-node/testUtils';
import { dataNode, TableauMock } from './__testUtils__/TableauMock';
import { tableauToolType } from './tableauToolType';

describe('what Tableau has', () => {
  const tool = setUpTool(tableauToolType, () => new TableauMock());
  const discover = () => tool.session.discover!();
  const workbookOf = async (...embedded: object[]) => {
    const target = tool.mock.addTarget('Review', { workbook: randomUUID() });
    tool.mock.setFields(target, {
      tags: [{ name: 'weekly' }],
      embeddedDatasources: embedded.map(dataNode),
    });
    return (await discover()).items.at(-1);
  };
  const orders = {
    connection: { kind: 'postgres', host: 'db', port: 5432 },
    database: 'shop',
    schema: 'sales',
    name: 'orders',
  };

  it('watches a workbook with an extract of its own', async () => {
    expect(await workbookOf({})).toMatchObject({
      type: 'dashboard',
      tags: ['Finance', 'weekly'],
      owners: ['finance'],
      links: [{ url: `${tool.mock.url}/#/site/finance/workbooks/7` }],
      refresh: { kind: 'watched' },
      readsTables: [orders],
      unknownReads: undefined,
    });
  });

  it('judges a live workbook by its tables', async () => {
    expect(await workbookOf({ hasExtracts: false })).toMatchObject({
      refresh: { kind: 'live' },
      readsTables: [orders],
    });
  });

  it('judges a workbook by the published extract that it reads, not by the tables behind that', async () => {
    const [luid] = Object.values(tool.target);
    expect(await workbookOf({ upstreamDatasources: [{ luid }] })).toMatchObject(
      {
        refresh: { kind: 'live' },
        reads: [luid],
        readsTables: [],
        unknownReads: undefined,
      },
    );
  });

  it.each([
    ['custom SQL', { containsUnsupportedCustomSql: true }],
    ['does not name', { upstreamTables: [] }],
    [
      'a file',
      { upstreamTables: [{ name: 'a', database: { name: 'a.csv' } }] },
    ],
    ['only a part', { upstreamDatasources: [{ luid: 'hidden' }] }],
  ])('says "%s" for %j', async (words, data) => {
    expect((await workbookOf({}, data))?.unknownReads).toContain(words);
  });

  it('is incomplete, and vouches for nothing, while Tableau is still indexing', async () => {
    tool.mock.metadataWarning = 'BACKFILL_RUNNING';
    expect(await discover()).toMatchObject({
      complete: false,
      items: [{ unknownReads: expect.any(String) }],
    });
  });

  it('says when the Metadata API is off', async () => {
    tool.mock.script({ status: 403 });
    await expect(discover()).rejects.toThrow('Metadata API is not switched on');
  });
});
