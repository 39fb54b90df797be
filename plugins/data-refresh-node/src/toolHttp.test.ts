import { z } from 'zod';
import { MockServer } from './testUtils/MockServer';
import { ToolError } from './ToolError';
import { createToolHttp, type ToolRequest } from './toolHttp';

describe('createToolHttp', () => {
  let server: MockServer;
  beforeEach(async () => {
    server = await new MockServer().start();
  });
  afterEach(() => server.close());

  const send = (request?: ToolRequest, options = {}) =>
    createToolHttp({ signal: new AbortController().signal, ...options }).send(
      new URL(server.url),
      request,
    );

  it('sends JSON and forms, and counts each request', async () => {
    const onRequest = jest.fn();
    server.outage = {};
    await send({ method: 'POST', json: { a: null } }, { onRequest });
    await send({ method: 'POST', form: { a: 'b&c' } }, { onRequest });
    expect(
      server.requests.map(({ headers, body }) => [
        headers['content-type']?.split(';')[0],
        body,
      ]),
    ).toEqual([
      ['application/json', '{"a":null}'],
      ['application/x-www-form-urlencoded', 'a=b%26c'],
    ]);
    expect(onRequest).toHaveBeenCalledTimes(2);
  });

  it.each([
    [302, 'malformed'],
    [400, 'refused'],
    [401, 'unauthorized'],
    [403, 'refused'],
    [404, 'refused'],
    [408, 'unreachable'],
    [429, 'rate_limited'],
    [502, 'unreachable'],
  ])(
    'takes a %d as %s, and neither follows nor quotes it',
    async (status, kind) => {
      server.script({
        status,
        headers: { location: `${server.url}/next` },
        text: 'hunter2',
      });
      await expect(send()).rejects.toMatchObject({
        kind,
        message: expect.not.stringContaining('hunter2'),
      });
      expect(server.requests).toHaveLength(1);
    },
  );

  it.each([
    ['3392', 3_392_000],
    ['Mon, 02 Mar 2026 06:02:00 GMT', 120_000],
    ['Mon, 02 Mar 2026 05:00:00 GMT', 0],
    ['-1', undefined],
    ['soon', undefined],
  ])('reads Retry-After: %s', async (value, retryAfterMs) => {
    const now = jest
      .spyOn(Date, 'now')
      .mockReturnValue(Date.parse('2026-03-02T06:00:00Z'));
    server.script({ status: 429, headers: { 'retry-after': value } });
    const error = await send().catch(thrown => thrown);
    now.mockRestore();
    expect(error.options).toEqual({ retryAfterMs });
  });

  it('lets the caller accept or explain a status', async () => {
    server.outage = { status: 409, headers: { id: '7' }, json: 'busy' };
    expect((await send({ accept: [409] })).headers.get('id')).toBe('7');
    await expect(
      send({
        explain: reply => new ToolError('refused', reply.json(z.string())),
      }),
    ).rejects.toThrow('busy');
  });

  it('names the field that does not fit, and not its value', async () => {
    const schema = z.object({ runs: z.array(z.number()) });
    server.script({ json: { runs: [1, 'hunter2'] } });
    const reply = await send();
    expect(() => reply.json(schema)).toThrow(
      new ToolError(
        'malformed',
        "The tool's reply has an unexpected value in runs.1",
      ),
    );
    expect(reply.tryJson(schema)).toBeUndefined();
  });

  it('takes a reply of 8 MB, and refuses a larger one', async () => {
    const most = 8 * 1024 ** 2;
    server.script({ text: `"${'x'.repeat(most - 2)}"` });
    expect((await send()).json(z.string())).toHaveLength(most - 2);
    server.script({ text: 'x'.repeat(most + 1) });
    await expect(send()).rejects.toThrow('too large: over 8 MB');
  });

  it.each(['headers', 'body'] as const)(
    'gives up waiting for the %s',
    async hang => {
      server.script({ hang, text: '{' });
      await expect(send({}, { timeoutMs: 50 })).rejects.toThrow(
        'did not answer in time',
      );
    },
  );

  it('does not name the host that it cannot reach', async () => {
    await server.close();
    await expect(send()).rejects.toMatchObject({
      kind: 'unreachable',
      message: 'The tool could not be reached',
    });
  });

  it('sends nothing once aborted', async () => {
    await expect(
      send({}, { signal: AbortSignal.abort() }),
    ).rejects.toMatchObject({ kind: 'unreachable' });
    expect(server.requests).toEqual([]);
  });
});
