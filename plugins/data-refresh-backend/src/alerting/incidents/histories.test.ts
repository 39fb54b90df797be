import fc from 'fast-check';
import { groupBy, range } from 'lodash';
import { BROKEN, sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { DAY, HOUR } from '../../platform/time';

const NAMES = ['a', 'b', 'c'];
const OPTIONS = { a: {}, b: { dependsOn: ['a'] }, c: {} };

const definition = fc.record({
  schedule: fc.constantFrom({ every: '1h' }, { times: '06:00' }, 'manual'),
  state: fc.constantFrom('active', 'active', 'active', 'paused', 'archived'),
  datasets: fc
    .constantFrom(sql('select 1 as n'), sql('from range(2)'), BROKEN)
    .map(each => each.datasets),
  checks: fc.subarray([
    { name: 'few', rows: { max: 1 } },
    { name: 'routed', rows: { max: 1 }, alerts: { to: 'support' } },
    { name: 'recent', maxAge: '2d' },
  ]),
  alerts: fc.constantFrom({}, { after: 1, remindEvery: '3h' }, { to: 'sales' }),
  grace: fc.constantFrom(null, null, null, null, 'not a duration'),
});

const step = fc.record({
  name: fc.constantFrom(...NAMES),
  action: fc.constantFrom(
    'edit',
    'edit',
    'edit',
    'run',
    'mute',
    'acknowledge',
    'remove',
    'restart',
    'wait',
  ),
  definition,
  wait: fc.constantFrom('1s', '1m', '20m', '3h', '2d'),
});

const histories = fc.sample(
  fc.tuple(
    fc.array(definition, { minLength: 3, maxLength: 3 }),
    fc.array(step, { minLength: 14, maxLength: 14 }),
  ),
  {
    seed: 4,
    numRuns: 12,
  },
);

describePortal('in a random history', createPortal => {
  it.each(range(histories.length))(
    'number %d, everyone hears what they should',
    async index => {
      const [first, steps] = histories[index];
      const portal = await createPortal();
      NAMES.forEach((name, n) => portal.declare(name, first[n], OPTIONS[name]));
      let replica = await portal.start();

      for (const { name, action, wait, ...edit } of steps) {
        const { api } = replica;
        if (action === 'edit') {
          portal.declare(name, edit.definition, OPTIONS[name]);
        } else if (action === 'remove') {
          portal.entities.delete(name);
        } else if (action === 'mute') {
          const body = {
            until: new Date(portal.now + (index % 2 ? HOUR : 30 * DAY)),
            reason: 'Known',
          };
          await api.send('put', `${pathOf(name)}/mute`, { body });
        } else if (action === 'restart') {
          await replica.stop();
          replica = await portal.start();
        } else if (action !== 'wait') {
          await api.send(
            'post',
            `${pathOf(name)}/${action === 'run' ? 'runs' : action}`,
          );
        }
        await replica.runner.idle();
        await replica.syncCatalog();
        await replica.live(wait, wait);
      }

      // Trouble that lasts and is not muted has been announced, here or upstream.
      const troubled = async () =>
        (await replica.api.ok('get', '/dashboards?needsAttention=true')).items;
      const early = (await troubled()).map(each => each.name);
      await replica.live('36h', '3h');
      const announced = async name =>
        portal.entities.has(name) &&
        (await replica.api.incidents(name)).some(
          ({ closedAt, deliveries }) =>
            !closedAt && deliveries.some(each => each.state === 'delivered'),
        );
      const unheard = [];
      for (const { name, mute, verdict } of await troubled()) {
        const covered =
          name === 'b' &&
          !['invalid', 'failing', 'check_failed'].includes(verdict) &&
          (await announced('a'));
        if (
          early.includes(name) &&
          !mute &&
          !covered &&
          !(await announced(name))
        ) {
          unheard.push([name, verdict]);
        }
      }
      expect(unheard).toEqual([]);

      // Once all is well, nothing stays open.
      NAMES.forEach(name =>
        portal.declare(
          name,
          { schedule: { every: '30m' }, ...sql('select 3') },
          OPTIONS[name],
        ),
      );
      await replica.syncCatalog();
      await replica.live('3h', '30m');
      expect((await replica.api.summary()).counts.up_to_date).toBe(3);
      expect(await portal.db('incidents').whereNull('closed_at')).toEqual([]);

      // Every conversation begins with an alert, or a notice to those downstream, and has one end, or is only news of a removal.
      const threads = Object.values(
        groupBy(portal.inbox, each => each.recipient + each.key),
      );
      expect(threads.length).toBeGreaterThan(0);
      for (const messages of threads) {
        expect(messages.map(each => each.type).join(' ')).toMatch(
          /^(unmonitored|notice (recovery|closed)|alert( alert| reminder)* (recovery|closed|unmonitored))$/,
        );
      }
      expect(portal.logs).toEqual([]);
    },
  );
});
