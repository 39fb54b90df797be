import { mockServices } from '@backstage/backend-test-utils';
import { ALLOWED, describePortal, FILES } from '../../__testUtils__/TestPortal';
import { readSettings } from '../../platform/config/readSettings';
import { TestEngine } from '../engine/__testUtils__/testEngine';
import { postgresSourceType } from './postgres/postgresSourceType';
import { readSources } from './readSources';

const admins = ['group:default/finance'];

describePortal("a mistake in one source's settings", createPortal => {
  it('stops only its own dashboards, which say so until it is corrected', async () => {
    const portal = await createPortal();
    portal.declare('a', { source: 'exports' });
    portal.declare('b');
    const startWith = exports =>
      portal.start({ admins, sources: { files: FILES, exports } });
    const before = await startWith(FILES);
    await before.run('a');

    const broken = await startWith({ ...FILES, tabels: {} });
    expect(await broken.api.dashboard('a')).toMatchObject({
      verdict: 'invalid',
      problems: [{ message: expect.stringMatching(/"exports" has a mistake/) }],
    });
    expect(await broken.run('b')).toMatchObject({ status: 'succeeded' });
    expect((await broken.api.ok('get', '/doctor')).findings).toContainEqual(
      expect.objectContaining({
        subject: 'exports',
        state: 'fault',
        message: expect.stringContaining('dataRefresh.sources.exports.tabels'),
      }),
    );
    expect(portal.logs.join()).toContain('dataRefresh.sources.exports.tabels');

    const after = await startWith(FILES);
    expect((await after.api.dashboard('a')).problems).toEqual([]);
    expect(await after.run('a')).toMatchObject({ status: 'succeeded' });
  });
});

describe("a mistake in a gateway's settings", () => {
  const test = new TestEngine();

  it('fails the runs of that source, naming the key', async () => {
    const far = {
      type: 'postgres',
      runner: 'lisbon',
      url: 'CANARY',
      allowedLocations: ALLOWED,
    };
    const sources = readSources(
      readSettings(
        mockServices.rootConfig({
          data: { dataRefresh: { sources: { far } } },
        }),
      ),
      new Map([['postgres', postgresSourceType]]),
      'lisbon',
    );
    expect((await test.failure(sources.get('far'), 'select 1')).detail).toMatch(
      /sources.far.url: Expected postgres:/,
    );
  });
});
