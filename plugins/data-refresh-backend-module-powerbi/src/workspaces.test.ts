import { setUpTool } from 'backstage-plugin-data-refresh-node/testUtils';
import { PowerBiMock } from './__testUtils__/PowerBiMock';
import { powerBiToolType } from './powerBiToolType';

describe('what Power BI has', () => {
  const tool = setUpTool(powerBiToolType, () => new PowerBiMock());
  const discover = () => tool.session.discover!();

  it('gives a report that reads its dataset, with the same owner', async () => {
    const { dataset } = tool.target;
    const webUrl = 'https://app.powerbi.com/groups/g/reports/r';
    tool.mock.setFields(tool.target, { configuredBy: 'finance@example.com' });
    tool.mock.reports.push(
      { id: 'r', name: 'Sales', datasetId: dataset, webUrl },
      { id: 'copy', name: '[App] Sales', datasetId: dataset, appId: 'app' },
    );
    const shared = { owners: ['finance@example.com'], tags: ['Finance'] };
    const { items } = await discover();
    expect(items).toMatchObject([
      { ...shared, name: 'Sales dataset', unknownReads: expect.any(String) },
      {
        ...shared,
        name: 'Sales',
        type: 'dashboard',
        refresh: { kind: 'live' },
        reads: [dataset],
        links: [{ url: webUrl }],
      },
    ]);
    expect(items[1].unknownReads).toBeUndefined();
  });

  it('does not vouch for what reads something that it cannot see', async () => {
    tool.mock.setFields(tool.target, { isRefreshable: false });
    tool.mock.reports.push(
      { id: 'paginated', name: 'Invoices' },
      { id: 'shared', name: 'Costs', datasetId: 'elsewhere' },
    );
    const unknown = {
      refresh: { kind: 'live' },
      unknownReads: expect.any(String),
    };
    expect((await discover()).items).toMatchObject([unknown, unknown, unknown]);
  });

  it('lists the other workspaces when one is refused', async () => {
    const value = [
      { id: 'closed', name: 'Board' },
      { id: tool.target.workspace, name: 'Finance' },
    ];
    tool.mock.script(
      { json: { value } },
      {
        status: 401,
        json: { error: { code: 'PowerBINotAuthorizedException' } },
      },
    );
    expect(await discover()).toMatchObject({
      complete: false,
      items: [{ title: 'Sales' }],
    });
  });

  it('takes no request for each dataset after the first listing', async () => {
    tool.mock.addTarget();
    await discover();
    tool.mock.requests.length = 0;
    await discover();
    expect(tool.mock.requests).toHaveLength(3);
  });
});
