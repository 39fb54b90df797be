import { readFile, stat } from 'node:fs/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, test } from '@playwright/test';

const tokenFile = process.env.PORTAL_TOKEN_FILE!;

async function authorization(): Promise<Record<string, string>> {
  return { Authorization: `Bearer ${await readFile(tokenFile, 'utf8')}` };
}

async function connect(headers: Record<string, string>): Promise<Client> {
  const client = new Client({ name: 'e2e', version: '1.0.0' });
  const url = new URL('/api/mcp-actions/v1', process.env.PORTAL_URL);
  await client.connect(
    new StreamableHTTPClientTransport(url, { requestInit: { headers } }),
  );
  return client;
}

test('an MCP client asks after a dashboard and refreshes it', async () => {
  const client = await connect(await authorization());
  async function call(name: string, dashboard?: string): Promise<string> {
    const { content } = await client.callTool({
      name: `data-refresh.${name}`,
      arguments: { dashboard },
    });
    return (content as { text: string }[])[0].text;
  }

  const { tools } = await client.listTools();
  expect(
    Object.fromEntries(
      tools.map(tool => [tool.name, tool.annotations?.readOnlyHint]),
    ),
  ).toEqual({
    'data-refresh.get-refresh-status': true,
    'data-refresh.list-refresh-problems': true,
    'data-refresh.diagnose-dashboard': true,
    'data-refresh.run-refresh': false,
    'data-refresh.list-incidents': true,
    'data-refresh.get-incident': true,
    'data-refresh.acknowledge-incident': false,
    'data-refresh.add-incident-note': false,
  });

  await expect
    .poll(() => call('list-refresh-problems'))
    .toMatch(/"verdict": ?"failing"/);
  await expect
    .poll(() => call('get-refresh-status', 'revenue'))
    .toMatch(/revenue-in-dollars.*revenue-overview/);
  expect(await call('diagnose-dashboard', 'revenue-overview')).toContain(
    'provenance',
  );

  // It is refused while a scheduled run is in progress.
  await expect
    .poll(() => call('run-refresh', 'product-range'))
    .toMatch(/"status": ?"queued"/);
  await expect
    .poll(() => call('get-refresh-status', 'product-range'))
    .toMatch(/"status": ?"succeeded",\s*"trigger": ?"api"/);
  await client.close();
});

test('MCP is closed to those without the token', async () => {
  await expect(connect({})).rejects.toThrow();
});

test("the portal's token is private, and opens the admins' routes", async ({
  request,
}) => {
  expect((await stat(tokenFile)).mode.toString(8)).toMatch(/600$/);
  const response = await request.get('/api/data-refresh/summary', {
    headers: await authorization(),
  });
  expect(await response.json()).toMatchObject({ admin: true });
});
