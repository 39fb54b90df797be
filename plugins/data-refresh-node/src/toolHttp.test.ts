import { z } from 'zod';
import { MockServer } from './__testUtils__/MockServer';
import { ToolError } from './ToolError';
import {
  createToolHttp,
  toolOutcome,
  toolTimeSchema,
  toolUrl,
  toolUrlSchema,
  type ToolRequest,
} from './toolHttp';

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

  it('refuses a reply that is too large', async () => {
    server.script({ text: 'x'.repeat(9 * 1024 * 1024) });
    await expect(send()).rejects.toThrow('too large');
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

describe('toolUrl', () => {
  it.each([
    'a/b',
    '../x',
    'a?b#c',
    '%2e%2e',
    '//example.test',
    '\\..\\x',
    '.\t.',
  ])('keeps %j one segment', value => {
    const url = toolUrl('https://tool.test/base/', [value, 'runs'], {
      order: 'a|b',
    });
    expect(url.pathname.split('/').map(decodeURIComponent)).toEqual([
      '',
      'base',
      value,
      'runs',
    ]);
    expect([url.host, url.search]).toEqual(['tool.test', '?order=a%7Cb']);
  });

  it.each(['', '.', '..'])('refuses the segment %j', value => {
    expect(() => toolUrl('https://tool.test', [value])).toThrow(ToolError);
  });
});

describe('toolUrlSchema', () => {
  it.each([
    'hunter2',
    'ftp://hunter2',
    'https://a:hunter2@tool.test',
    'https://tool.test/#/hunter2',
  ])('refuses %s without quoting it', value => {
    const { issues } = toolUrlSchema.safeParse(value).error!;
    expect(JSON.stringify(issues)).not.toContain('hunter2');
  });
});

describe('toolTimeSchema', () => {
  it.each([
    ['2026-03-02T06:00Z', 0],
    ['2026-03-02T06:00:00.57', 570],
    ['2026-03-02T06:00:00.1234567Z', 123],
    ['2026-03-02T07:00:00.250000+01:00', 250],
  ])('reads %s', (text, ms) => {
    expect(toolTimeSchema.parse(text)).toBe(Date.UTC(2026, 2, 2, 6) + ms);
  });

  it.each(['', '7', '2026-13-45T00:00Z', 7])('refuses %j', value => {
    expect(toolTimeSchema.safeParse(value).success).toBe(false);
  });
});

describe('toolOutcome', () => {
  it('fails a run that ended with no status', () => {
    expect(toolOutcome({ ok: 'succeeded' }, null, 5)).toEqual({
      status: 'failed',
      finishedAt: 5,
      message: 'It ended with no status',
    });
  });
});
