import { createMockDirectory } from '@backstage/backend-test-utils';
import { sql } from '../../__testUtils__/entities';
import { describePortal, FILES } from '../../__testUtils__/TestPortal';
import { writeSettled } from '../../query/engine/__testUtils__/filesSource';

const folder = createMockDirectory();

describePortal('a reading that a run proved', createPortal => {
  const write = (row, name = 'a.csv') =>
    writeSettled(folder.resolve(name), `day;amount\n${row}\n`);
  const config = (name = 'a.csv') => ({
    sources: { files: { ...FILES, tables: { t: folder.resolve(name) } } },
  });
  async function read(replica) {
    const run = await replica.run('sales');
    return run.status === 'succeeded'
      ? Object.values((await replica.api.data('sales')).rows[0])
      : (run.failure.detail ?? run.failure.class);
  }

  it('holds on every replica, until the file proves another or the path changes', async () => {
    const portal = await createPortal();
    portal.declare('sales', sql('from t'));
    const first = await portal.start(config());

    write('03/04/2027;1.200');
    expect(await read(first)).toMatch(/dateFormat|decimalSeparator/);
    write('13/04/2027;1,5');
    expect(await read(first)).toEqual(['2027-04-13', '1.5']);
    await first.runner.stop();

    const second = await portal.start(config());
    write('03/05/2027;1.200');
    expect(await read(second)).toEqual(['2027-05-03', 1200]);
    write('05/13/2027;1.5');
    expect(await read(second)).toEqual(['2027-05-13', '1.5']);
    write('06/03/2027;1.200');
    expect(await read(second)).toEqual(['2027-06-03', '1.200']);
    await second.runner.stop();

    write('06/03/2027;1', 'b.csv');
    expect(await read(await portal.start(config('b.csv')))).toContain(
      'dateFormat',
    );
  });

  it('is forgotten, not replaced, when a blocked run contradicts it', async () => {
    const portal = await createPortal();
    const check = {
      name: 'positive',
      dataset: 'main',
      sql: 'from main where amount < 0',
      blocking: true,
    };
    portal.declare('sales', { ...sql('from t'), checks: [check] });
    const replica = await portal.start(config());

    write('13/04/2027;1');
    expect(await read(replica)).toEqual(['2027-04-13', 1]);
    write('04/14/2027;-1');
    expect(await read(replica)).toBe('check_blocked');
    write('03/05/2027;1');
    expect(await read(replica)).toContain('dateFormat');
  });

  it('is proved and used by a check on the source', async () => {
    const portal = await createPortal();
    const check = { name: 'april', sql: 'from t where month(day) <> 4' };
    portal.declare('sales', { ...sql('select 1 as n'), checks: [check] });
    const replica = await portal.start(config());
    const states = [];

    for (const day of ['03/04/2027', '13/04/2027', '03/04/2027']) {
      write(`${day};1`);
      await replica.run('sales');
      states.push((await replica.api.checks('sales'))[0].state);
    }

    expect(states).toEqual(['error', 'passed', 'passed']);
  });
});
