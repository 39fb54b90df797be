import { runResults } from '../../__testUtils__/dbtArtifacts';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';

const PUSHED = {
  source: 'push',
  datasets: undefined,
  schedule: { every: '24h' },
};

describePortal('data that a job read during upstream trouble', createPortal => {
  async function setUp() {
    const portal = await createPortal();
    portal.declare('load', PUSHED);
    portal.declare('job', PUSHED, { dependsOn: ['load'] });
    const { api, syncCatalog } = await portal.start();
    const verdict = async () => (await api.dashboard('job')).verdict;
    const report = (name, status, more = {}) => {
      portal.pass('1m');
      return api.report(name, { id: `${portal.now}`, status, ...more });
    };
    const dbt = (command, ...models) => {
      portal.pass('1m');
      const nodes = Object.fromEntries(models.map(each => [each, 'success']));
      const artifact = runResults(portal.now, command, nodes);
      return api.ok('post', `${pathOf('job')}/reports/dbt`, artifact);
    };
    await report('load', 'succeeded');
    return { portal, syncCatalog, verdict, report, dbt };
  }

  it('is suspect if the upstream recovers while the job runs', async () => {
    const { verdict, report } = await setUp();
    await report('load', 'failed');
    await report('job', 'running', { id: 'long' });
    await report('load', 'succeeded');
    await report('job', 'succeeded', { id: 'long' });
    expect(await verdict()).toBe('upstream_problem');

    await report('job', 'succeeded');
    expect(await verdict()).toBe('up_to_date');
  });

  it('is suspect if the upstream recovers before the report comes', async () => {
    const { portal, verdict, report } = await setUp();
    await report('load', 'failed');
    const finishedAt = new Date(portal.now).toISOString();
    await report('load', 'succeeded');
    await report('job', 'succeeded', { finishedAt });
    expect(await verdict()).toBe('upstream_problem');
  });

  it('is suspect if the job was out of the catalog at the time', async () => {
    const { portal, syncCatalog, verdict, report } = await setUp();
    portal.entities.delete('job');
    await syncCatalog();
    portal.pass('1h');
    await syncCatalog();
    await report('load', 'failed');
    await report('job', 'succeeded');
    await report('load', 'succeeded');
    portal.declare('job', PUSHED, { dependsOn: ['load'] });
    await syncCatalog();
    expect(await verdict()).toBe('upstream_problem');
  });

  it('is suspect if the upstream is dropped while the job runs', async () => {
    const { portal, syncCatalog, verdict, report } = await setUp();
    await report('job', 'running', { id: 'long' });
    await report('load', 'failed');
    portal.declare('job', PUSHED);
    await syncCatalog();
    await report('job', 'succeeded', { id: 'long' });
    expect(await verdict()).toBe('upstream_problem');

    await report('job', 'succeeded');
    expect(await verdict()).toBe('up_to_date');
  });

  it('stays suspect until each model that read it is rebuilt', async () => {
    const { verdict, report, dbt } = await setUp();
    await dbt('build', 'orders', 'customers');
    await report('load', 'failed');
    await dbt('run --select orders', 'orders');
    await report('load', 'succeeded');
    expect(await verdict()).toBe('upstream_problem');

    await dbt('run --select customers', 'customers');
    expect(await verdict()).toBe('upstream_problem');
    await dbt('run --select orders', 'orders');
    expect(await verdict()).toBe('up_to_date');
  });

  it('does not include a good run that is only reported again', async () => {
    const { verdict, report } = await setUp();
    await report('job', 'succeeded', { id: 'early' });
    await report('load', 'failed');
    await report('job', 'succeeded', { id: 'early', rowsLanded: 5 });
    await report('load', 'succeeded');
    expect(await verdict()).toBe('up_to_date');
  });
});
