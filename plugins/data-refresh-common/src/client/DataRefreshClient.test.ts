import { DataRefreshClient } from './DataRefreshClient';

function clientAnswering(response) {
  const fetch = jest.fn().mockResolvedValue(response);
  const client = new DataRefreshClient({
    discoveryApi: { getBaseUrl: async id => `http://portal/api/${id}` },
    fetchApi: { fetch },
  });
  return { client, fetch };
}

describe('DataRefreshClient', () => {
  it('repeats list parameters and leaves out unset ones', async () => {
    const { client, fetch } = clientAnswering(Response.json({ items: [] }));
    await client.listDashboards({
      verdict: ['failing', 'stale'],
      search: 'a&b',
      owner: undefined,
    });
    expect(fetch).toHaveBeenCalledWith(
      'http://portal/api/data-refresh/dashboards?verdict=failing&verdict=stale&search=a%26b',
      { method: 'GET' },
    );
  });

  it('keeps a name inside its path segment', async () => {
    const { client, fetch } = clientAnswering(Response.json({}));
    await client.getRows('resource:default/arr', 'a/b?c');
    expect(fetch.mock.calls[0][0]).toBe(
      'http://portal/api/data-refresh/dashboards/resource/default/arr/data/a%2Fb%3Fc',
    );
  });

  it.each([502, 404, 200])(
    "puts a sentence in place of a proxy's page with status %i",
    async status => {
      const page = new Response('<html>nginx</html>', { status });
      const error = await clientAnswering(page)
        .client.getSummary()
        .catch(e => e);
      expect((error.cause ?? error).message).toMatch(
        /^[^<]*not.* the Data Refresh backend[^<]*$/,
      );
    },
  );

  it('takes a name for a resource, and finds nothing under what is no ref', async () => {
    const { client, fetch } = clientAnswering(Response.json({}));
    await client.getDashboard('nope');
    expect(fetch.mock.calls[0][0]).toMatch('/dashboards/resource/default/nope');
    await expect(async () => client.getDashboard('a:')).rejects.toMatchObject({
      name: 'NotFoundError',
    });
  });

  it("rejects with the backend's error", async () => {
    const error = { name: 'ConflictError', message: 'Run 4 is in progress' };
    const { client } = clientAnswering(
      Response.json({ error, response: { statusCode: 409 } }, { status: 409 }),
    );
    await expect(client.startRun('resource:default/arr')).rejects.toMatchObject(
      {
        statusCode: 409,
        cause: error,
      },
    );
  });
});
