import assert from 'node:assert/strict';
import { chunk, range } from 'lodash';
import { dashboard } from '../rig/entities';
import { pathOf, type Group } from './Trial';

const STREAMS = 40_000;
const PROGRESS_A_MINUTE = 600;

/** Reports at and past their limits, for dashboards numbered from `first`. */
export function largeReports(first: number): Group {
  const [wide, chatty] = [first, first + 1];
  const streams = (count: number): object[] =>
    range(count).map(n => ({
      name: `stream-${n}`,
      state: n === count - 1 ? 'failed' : 'succeeded',
    }));
  return {
    entities: [wide, chatty].map(index => dashboard(index, { source: 'push' })),
    cases: [
      {
        name: `The last of a report's ${STREAMS} streams counts`,
        async check(trial) {
          const report = {
            id: 'a',
            status: 'succeeded',
            streams: streams(STREAMS),
          };
          await trial.taken('POST', `${pathOf(wide)}/reports`, report);
          const { verdict, reason } = await trial.get(wide);
          assert.equal(verdict, 'failing');
          assert.match(reason, new RegExp(`stream-${STREAMS - 1}`));
        },
      },
      {
        name: 'A report over 2 MB is refused',
        async check(trial) {
          const report = {
            id: 'b',
            status: 'succeeded',
            streams: streams(2 * STREAMS),
          };
          await trial.refused(
            'POST',
            `${pathOf(wide)}/reports`,
            report,
            /413 .*2 MB/,
          );
        },
      },
      {
        name: 'Too much progress is refused, and its ending taken',
        async check(trial) {
          const report = (status: string): Promise<Response> =>
            trial.send('POST', `${pathOf(chatty)}/reports`, {
              id: 'a',
              status,
            });
          const statuses: number[] = [];
          // The count starts afresh with each minute of the clock.
          for (const some of chunk(range(2 * PROGRESS_A_MINUTE + 10), 10)) {
            if (!statuses.includes(429)) {
              const replies = await Promise.all(
                some.map(() => report('running')),
              );
              statuses.push(...replies.map(({ status }) => status));
            }
          }
          assert.ok(statuses.includes(429), 'None was refused.');
          assert.ok(
            statuses.filter(each => each === 200).length >= PROGRESS_A_MINUTE,
          );
          assert.equal((await report('failed')).status, 200);
          assert.equal((await trial.get(chatty)).verdict, 'failing');
        },
      },
    ],
  };
}
