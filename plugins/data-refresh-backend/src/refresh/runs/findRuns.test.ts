import { map, range } from 'lodash';
import { describePortal } from '../../__testUtils__/TestPortal';
import { findHistory } from './findRuns';
import { runsTable } from './RunRecord';

describePortal('the history of very many dashboards', createPortal => {
  it('is whole, however rare their runs are among the newest', async () => {
    const portal = await createPortal();
    ['seen', 'hidden'].forEach(name => portal.declare(name));
    const { run } = await portal.start();
    await run('seen');
    await run('hidden');
    const { db } = portal;
    const [seen, hidden] = (await runsTable.find(db)).sort(
      (a, b) => a.id - b.id,
    );
    await runsTable.insert(
      db,
      range(2, 100).map(number => ({
        ...(number % (number < 50 ? 2 : 11) ? hidden : seen),
        id: undefined,
        number,
        slotAt: null,
        status: number % 3 ? 'succeeded' : 'failed',
      })),
    );

    const many = [seen.dashboardId, ...range(1000, 2000)];
    for (const status of [undefined, ['failed']]) {
      for (const before of [undefined, ...range(1, 100, 7)]) {
        const page = { before, limit: 3, status };
        expect(map(await findHistory(db, many, page), 'id')).toEqual(
          map(await findHistory(db, [seen.dashboardId], page), 'id'),
        );
      }
    }
    expect(await findHistory(db, many, { limit: 3 })).toHaveLength(3);
  });
});
