import { screen, within } from '@testing-library/react';
import { aFailingDashboard, at } from '../../__testUtils__/fixtures';
import {
  greenThings,
  pass,
  renderScreen,
} from '../../__testUtils__/renderScreen';
import { HOUR, MINUTE } from '../../format/time';
import { Page } from '../Page';

const REF = 'resource:default/churn';

const aDelivery = (overrides = {}) => ({
  id: 'm1',
  route: 'group:default/finance',
  type: 'alert',
  shared: false,
  state: 'delivered',
  attempts: 1,
  error: null,
  createdAt: at(-HOUR),
  deliveredAt: at(-HOUR),
  nextAttemptAt: null,
  ...overrides,
});

const anIncident = (overrides = {}) => ({
  id: 'i1',
  check: null,
  causes: ['<b>tier</b> is gone.'],
  openedAt: at(-HOUR),
  closedAt: null,
  ending: null,
  recovered: false,
  closesAt: null,
  acknowledgedAt: null,
  acknowledgedBy: null,
  reachedNobody: false,
  deliveries: [aDelivery()],
  ...overrides,
});

/** Opens the page, on which `incidents` then appear, one to a page. */
async function open(incidents, overrides = {}) {
  const rendered = await renderScreen(<Page />, {
    search: `?dashboard=${REF}`,
    dashboards: [aFailingDashboard(overrides)],
  });
  rendered.api.listIncidents.mockImplementation(async (_, query) => {
    const page = Number(query?.cursor ?? 0);
    const more = page + 1 < incidents.length;
    return {
      items: incidents.slice(page, page + 1),
      pageInfo: more ? { nextCursor: String(page + 1) } : {},
    };
  });
  const openIncidents = incidents.filter(({ closedAt }) => !closedAt).length;
  rendered.world.dashboards = [
    aFailingDashboard({ openIncidents, ...overrides }),
  ];
  await pass(61_000);
  return rendered;
}
const panel = () => screen.getByRole('region', { name: 'Open incident' });
const button = name => screen.getByRole('button', { name });

describe('an open incident', () => {
  it('shows without a click, even behind newer ones, and is acknowledged', async () => {
    const incidents = [anIncident({ id: 'i2', closedAt: at(0) }), anIncident()];
    const { api, user, world } = await open(incidents);
    expect(panel()).toHaveTextContent(
      /Not acknowledgedOpened 1h ago<b>tier<\/b> is gone.*Deliveredfinance/,
    );
    expect(greenThings()).toEqual([]);

    api.acknowledge.mockImplementation(async () => {
      incidents[1] = anIncident({
        acknowledgedAt: new Date().toJSON(),
        acknowledgedBy: 'user:default/guest',
      });
      return world.dashboards[0];
    });
    await user.click(button('Acknowledge'));
    await pass(1);
    expect(api.acknowledge).toHaveBeenCalledWith(REF);
    expect(panel()).toHaveTextContent('Acknowledged by guest just now');
    expect(screen.queryByText('Acknowledge')).toBeNull();
  });

  it('tells what did not arrive, and why it is still open', async () => {
    const deliveries = [
      aDelivery({
        route: 'channel:on-call',
        state: 'pending',
        shared: true,
        attempts: 2,
        error: 'It answered 500.',
        nextAttemptAt: at(6.5 * MINUTE),
      }),
      aDelivery({
        route: 'email:ops@example.com',
        state: 'failed',
        error: 'No such mailbox.',
      }),
    ];
    await open([
      anIncident({
        deliveries,
        reachedNobody: true,
        closesAt: at(31.5 * MINUTE),
      }),
    ]);
    expect(panel()).toHaveTextContent(
      /Closing.*closes in 30m.*reached none of its recipients/,
    );
    expect(panel()).toHaveTextContent(
      /Pendingon-call \(channel\).*with other incidents · 2 attempts · Next attempt in 5mIt answered 500/,
    );
    expect(panel()).toHaveTextContent(
      /Not deliveredops@example.com.*No such mailbox/,
    );
  });

  it('is told once, whichever section is open', async () => {
    const { reason } = aFailingDashboard().failure;
    const { user } = await open(
      [anIncident({ causes: [reason, 'Late too.'] })],
      { reason },
    );
    await user.click(screen.getByRole('tab', { name: 'Incidents' }));
    expect(await screen.findByText('No past incidents')).toBeVisible();
    for (const words of [reason, 'Late too.', 'Not acknowledged']) {
      expect(screen.getAllByText(words)).toHaveLength(1);
    }
  });

  it('offers no answer to someone who only looks', async () => {
    await open([anIncident()], { can: { run: false } });
    expect(panel()).toHaveTextContent('Not acknowledged');
    expect(within(panel()).queryByRole('button')).toBeNull();
  });
});

describe('past incidents', () => {
  it.each([
    ['Recovered', 'It has recovered.', true],
    ['Closed', 'It is paused.', false],
  ])(
    'say how long they lasted and how they ended: %s',
    async (label, ending, recovered) => {
      const { user } = await open([
        anIncident({ closedAt: at(0), ending, recovered }),
      ]);
      await user.click(screen.getByRole('tab', { name: 'Incidents' }));
      expect(
        await screen.findByRole('list', { name: 'Incidents' }),
      ).toHaveTextContent(new RegExp(`^${label}.*Lasted 1h.*${ending}`));
    },
  );
});

describe('Mute', () => {
  it('needs a reason, and keeps it when the incident closes meanwhile', async () => {
    const { api, user, world } = await open([anIncident()]);
    await user.click(button('Mute'));
    await user.click(button('Mute'));
    expect(screen.getByRole('alert')).toHaveTextContent('Give a reason');
    expect(api.mute).not.toHaveBeenCalled();

    await user.click(screen.getByText('4 hours'));
    await user.type(screen.getByLabelText('Reason'), 'Move');
    world.dashboards = [aFailingDashboard()];
    await pass(61_000);
    await user.click(button('Mute'));
    const [, { until, reason }] = api.mute.mock.calls[0];
    expect(reason).toBe('Move');
    expect((Date.parse(until) - Date.now()) / HOUR).toBeCloseTo(4);
  });

  it('is submitted by Enter in the reason', async () => {
    const { api, user } = await open([]);
    await user.click(button('Mute'));
    await user.type(screen.getByLabelText('Reason'), 'Move{Enter}');
    expect(api.mute.mock.calls).toMatchObject([[REF, { reason: 'Move' }]]);
  });

  it('shows who muted and why, beside the true verdict, and is undone', async () => {
    const mute = { until: at(HOUR), reason: 'Move', by: 'user:default/guest' };
    const { api, user, world } = await open([], { mute });
    expect(document.body).toHaveTextContent(
      /Failing.*Alerts are muted until.*guest: Move/,
    );
    api.unmute.mockResolvedValue(world.dashboards[0]);
    await user.click(button('Unmute'));
    expect(api.unmute).toHaveBeenCalledWith(REF);
  });
});
