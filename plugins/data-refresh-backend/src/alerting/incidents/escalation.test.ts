import { range } from 'lodash';
import { sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { MINUTE, toIso } from '../../platform/time';
import { awaitAnswer } from './escalation';
import { newIncident } from './step';

const LEADS = 'group:default/leads';
const ESCALATE = { after: '30m', to: 'leads' };
const JOB = {
  source: 'push',
  datasets: undefined,
  alerts: { after: 1, remindEvery: '1h', escalate: ESCALATE },
};

describe('awaitAnswer', () => {
  const told = { ...newIncident(null, 'k', 0, 0), announced: ['failing'] };
  const circumstances = {
    escalation: { after: '30m', to: [LEADS] },
    troubles: [{}],
    muted: false,
    status: { mute: null, maintenance: null },
  };

  it('escalates once, at the thirtieth minute that was neither muted nor healthy', () => {
    // Every history of eight stretches of ten minutes, each of which counts or does not.
    for (const history of range(2 ** 8)) {
      const counts = minute =>
        minute >= 80 || !!(history & (1 << (minute / 10)));
      const counted = range(200).filter(counts);
      let incident = told;
      let nextAt = null;
      const escalations = [];
      for (const minute of range(200)) {
        const now = minute * MINUTE;
        if (
          minute === 0 ||
          counts(minute) !== counts(minute - 1) ||
          now === nextAt ||
          minute % 7 === 0
        ) {
          const quiet = history % 3 ? { muted: true } : { troubles: [] };
          const result = awaitAnswer(
            incident,
            incident,
            { ...circumstances, ...(!counts(minute) && quiet) },
            now,
          );
          incident = { ...incident, ...result.wait };
          nextAt = result.nextAt;
          escalations.push(...(result.escalates ? [minute] : []));
        }
      }
      expect([history, escalations]).toEqual([history, [counted[30]]]);
    }
  });

  it('does not count a mute that passed with no review', () => {
    const status = { mute: { until: toIso(120 * MINUTE) }, maintenance: null };
    const incident = { ...told, waitingSince: 0 };
    expect(
      awaitAnswer(
        incident,
        incident,
        { ...circumstances, status },
        125 * MINUTE,
      ),
    ).toMatchObject({
      escalates: false,
      nextAt: 150 * MINUTE,
    });
  });

  it('leaves a warning alone', () => {
    const troubles = [{ check: { severity: 'warn' } }];
    expect(
      awaitAnswer(told, told, { ...circumstances, troubles }, 0).nextAt,
    ).toBeNull();
  });
});

describePortal('escalation', createPortal => {
  const heard = portal =>
    portal.inbox.filter(({ recipient }) => recipient === LEADS);

  /** A job that has just failed. */
  async function failing() {
    const portal = await createPortal();
    portal.declare('job', JOB);
    const replica = await portal.start();
    await replica.api.report('job', { id: 1, status: 'failed' });
    await replica.settle();
    return { portal, replica };
  }

  it('tells further routes once, through a restart and with two replicas, and then tells them the end', async () => {
    const { portal, replica } = await failing();
    await replica.live('29m', '29m');
    await replica.stop();
    expect(heard(portal)).toEqual([]);

    const [one, two] = [await portal.start(), await portal.start()];
    portal.pass('1m');
    await Promise.all([one.settle(), two.settle()]);
    await one.live('2h', '1h');
    expect(heard(portal)).toMatchObject([
      { type: 'alert', title: expect.stringMatching(/^Not acknowledged: job/) },
    ]);
    expect(heard(portal)[0].lines.join()).not.toContain(
      'none of its own recipients',
    );

    await one.api.report('job', { id: 2, status: 'succeeded' });
    await two.settle();
    expect(heard(portal).map(({ type }) => type)).toEqual([
      'alert',
      'recovery',
    ]);
    const [{ id }] = await one.api.incidents('job');
    const { timeline } = await one.api.ok('get', `/incidents/${id}`);
    expect(timeline.filter(({ type }) => type === 'escalated')).toMatchObject([
      { at: heard(portal)[0].createdAt, text: expect.stringContaining(LEADS) },
    ]);
  });

  it.each([
    ['put', `${pathOf('job')}/mute`, {}],
    ['post', '/maintenance', { entities: ['resource:default/job'] }],
  ])('does not count the quiet time of %s %s', async (method, url, covers) => {
    const { portal, replica } = await failing();
    portal.pass('10m');
    await replica.api.ok(method, url, {
      ...covers,
      until: toIso(portal.now + 120 * MINUTE),
      reason: 'Moving',
    });
    await replica.settle();
    expect((await replica.api.ok('get', '/incidents')).items).toMatchObject([
      { inMaintenance: url === '/maintenance' },
    ]);
    await replica.live('2h', '1h');
    await replica.live('19m', '19m');
    expect(heard(portal)).toEqual([]);
    await replica.live('1m');
    expect(heard(portal)).toHaveLength(1);
  });

  it.each([
    // The ten minutes before the window count only if a review fell within it.
    ['its start', '1h', 20],
    ['all of it', '2h', 30],
  ])(
    'does not count a window if the portal was down for %s',
    async (_, down, minutes) => {
      const { portal, replica } = await failing();
      const until = portal.now + 120 * MINUTE;
      await replica.api.ok('post', '/maintenance', {
        entities: ['job'],
        from: toIso(portal.now + 10 * MINUTE),
        until: toIso(until),
        reason: 'Moving',
      });
      await replica.settle();
      await replica.live(down, down);
      portal.now = until;
      await replica.settle();
      await replica.live(`${minutes - 1}m`, `${minutes - 1}m`);
      expect(heard(portal)).toEqual([]);
      await replica.live('1m');
      expect(heard(portal)).toHaveLength(1);
    },
  );

  it('gives a new owner the whole time, and takes the incident from its assignee', async () => {
    const { portal, replica } = await failing();
    const [{ id }] = await replica.api.incidents('job');
    await replica.api.ok('post', `/incidents/${id}/acknowledge`);
    await replica.api.ok('put', `/incidents/${id}/assignee`, {
      assignee: 'me',
    });
    await replica.live('1h', '1h');

    portal.declare('job', JOB, { owner: 'sales' });
    await replica.syncCatalog();
    await replica.settle();
    await replica.live('29m', '29m');
    expect(heard(portal)).toEqual([]);
    const { assignee, timeline } = await replica.api.ok(
      'get',
      `/incidents/${id}`,
    );
    expect(assignee).toBeNull();
    expect(timeline).toContainEqual(
      expect.objectContaining({ text: expect.stringMatching(/new owner/) }),
    );
    await replica.live('1m');
    expect(heard(portal)).toHaveLength(1);
  });

  it('stops at an acknowledgement, and counts afresh from a new cause', async () => {
    const { portal, replica } = await failing();
    portal.pass('20m');
    await replica.api.ok('post', `${pathOf('job')}/acknowledge`);
    await replica.live('2h', '2h');

    portal.declare('job', {
      source: 'push',
      datasets: undefined,
      shedule: 1,
      alerts: { escalate: ESCALATE },
    });
    await replica.syncCatalog();
    await replica.settle();
    await replica.live('29m', '29m');
    expect(heard(portal)).toEqual([]);
    await replica.live('1m');
    expect(heard(portal)).toHaveLength(1);
  });

  it('sends rows only to the routes that `to` names', async () => {
    const portal = await createPortal();
    portal.declare('arr', {
      ...sql(`select 'secret' as name`),
      schedule: { every: '1d' },
      alerts: { to: 'owner', escalate: ESCALATE },
      checks: [{ name: 'none', dataset: 'main', sql: 'from main' }],
    });
    const replica = await portal.start();
    await replica.settle();
    await replica.live('30m', '30m');
    expect(
      portal.inbox.map(each => [
        each.recipient,
        JSON.stringify(each).includes('secret'),
      ]),
    ).toEqual([
      ['group:default/finance', true],
      [LEADS, false],
    ]);
  });

  it.each([
    [{ after: '30m' }, 'alerts.escalate.to'],
    [{ after: '10s', to: 'leads' }, 'alerts.escalate.after'],
    [{ after: '30m', to: 'channel:nowhere' }, 'alerts.escalate.to'],
  ])('refuses %j', async (escalate, key) => {
    const portal = await createPortal();
    portal.declare('arr', { alerts: { escalate } });
    const { api } = await portal.start();
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'invalid',
      reason: expect.stringContaining(key),
    });
  });
});
