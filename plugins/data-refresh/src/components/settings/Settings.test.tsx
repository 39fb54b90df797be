import { screen, within } from '@testing-library/react';
import { refusal } from '../../__testUtils__/fakeApi';
import { aDashboard, at } from '../../__testUtils__/fixtures';
import { pass, renderScreen } from '../../__testUtils__/renderScreen';
import { HOUR } from '../../format/time';
import { Page } from '../Page';

const REF = 'resource:default/revenue';
const GUEST = 'user:default/guest';

const asInCatalog = value => ({ value, catalog: value, override: null });
const someSettings = (overrides = {}) => ({
  schedule: asInCatalog({ every: '1h' }),
  state: asInCatalog('active'),
  alertsTo: asInCatalog(['owner']),
  timezone: 'UTC',
  channels: ['channel:on-call'],
  emailDomains: ['example.com'],
  ...overrides,
});

async function open(settings = someSettings(), dashboard = aDashboard()) {
  const rendered = await renderScreen(<Page />, {
    search: `?dashboard=${REF}`,
    dashboards: [dashboard],
    detail: { settings },
  });
  const { api, user } = rendered;
  api.listKeys.mockResolvedValue({ items: [], pageInfo: {} });
  api.changeSettings.mockImplementation(ref => api.getDashboard(ref));
  await user.click(screen.getByText('Settings'));
  return rendered;
}
const button = name => screen.getByRole('button', { name });
const confirmation = name => within(screen.getByRole('dialog')).getByText(name);

describe('the schedule editor', () => {
  it('previews a weekly schedule of two times, and applies only that', async () => {
    const { api, user } = await open();
    expect(button('Apply')).toBeDisabled();
    await user.click(screen.getByText('Weekly'));
    for (const day of ['Mon', 'Wed', 'Thu']) {
      await user.click(screen.getByText(day));
    }
    await user.click(screen.getByText('Add a time'));
    await user.keyboard('1pm');
    const schedule = {
      times: ['06:00', '13:00'],
      days: ['tue', 'fri'],
      timezone: 'UTC',
    };
    expect(api.previewSchedule).toHaveBeenLastCalledWith(REF, { schedule });

    await user.click(button('Apply'));
    expect(api.changeSettings).toHaveBeenCalledWith(REF, { schedule });
  });

  it("shows the backend's runs in the schedule's zone, and marks a retry", async () => {
    const daily = { times: ['06:00'], timezone: 'Asia/Tokyo' };
    const { api, user } = await open(
      someSettings({ schedule: asInCatalog(daily) }),
    );
    api.previewSchedule.mockResolvedValue({
      runs: [
        { at: '2027-03-12T01:10:00.000Z', isRetry: true },
        { at: '2027-03-14T21:00:00.000Z', isRetry: false },
      ],
    });
    await user.click(screen.getByText('Weekly'));
    await pass(1);
    expect(screen.getByRole('list', { name: 'Next runs' })).toHaveTextContent(
      /^Fri, Mar 12, 10:10 GMT\+9Retry.*Mon, Mar 15, 06:00 GMT\+9in/,
    );
    expect(screen.getByText(/once a retry has succeeded/)).toBeVisible();
  });

  it('shows no runs of another schedule when the preview fails', async () => {
    const { api, user } = await open();
    api.previewSchedule.mockRejectedValue(await refusal(500, 'Out of order'));
    await user.click(screen.getByText('Daily'));
    expect(await screen.findByText('Out of order')).toBeVisible();
    expect(screen.queryByRole('list', { name: 'Next runs' })).toBeNull();
  });

  it('keeps what is being typed through polls, and discards to the latest', async () => {
    const { user, world } = await open();
    await user.type(screen.getByLabelText('Every'), '30');
    expect(screen.getByRole('alert')).toHaveTextContent('Expected a length');
    expect(button('Apply')).toBeDisabled();

    const newer = someSettings({ schedule: asInCatalog({ every: '2h' }) });
    for (const settings of [null, newer]) {
      world.detail = { settings };
      await pass(61_000);
    }
    expect(screen.getByLabelText('Every')).toHaveValue('1h30');
    await user.click(button('Discard'));
    expect(screen.getByLabelText('Every')).toHaveValue('2h');
  });

  describe('while someone else changes the time', () => {
    const weekly = (time, days = ['mon', 'fri']) => ({
      times: [time],
      days,
      timezone: 'UTC',
    });
    const at9 = someSettings({ schedule: asInCatalog(weekly('09:00')) });

    it('sends no schedule for a day that was switched on and off again', async () => {
      const { api, user, world } = await open(
        someSettings({ schedule: asInCatalog(weekly('06:00')) }),
      );
      await user.click(screen.getByText('Wed'));
      await user.click(screen.getByText('Wed'));
      world.detail = { settings: at9 };
      await pass(61_000);
      expect(screen.getByLabelText('Time 1')).toHaveValue('09:00');
      expect(button('Apply')).toBeDisabled();

      await user.click(screen.getByLabelText('on-call (channel)'));
      await user.click(button('Apply'));
      expect(api.changeSettings).toHaveBeenCalledWith(REF, {
        alerts: { to: ['channel:on-call', 'owner'] },
      });
    });

    it('keeps their time beside a day that was added', async () => {
      const { api, user, world } = await open(
        someSettings({ schedule: asInCatalog(weekly('06:00')) }),
      );
      await user.click(screen.getByText('Wed'));
      world.detail = { settings: at9 };
      await pass(61_000);
      await user.click(button('Apply'));
      expect(api.changeSettings).toHaveBeenCalledWith(REF, {
        schedule: weekly('09:00', ['mon', 'wed', 'fri']),
      });
    });
  });

  it("does not undo someone else's recipients with an edit that changed nothing", async () => {
    const { api, user, world } = await open();
    await user.type(screen.getByLabelText('Groups, users and e-mail'), ', ');
    world.detail = {
      settings: someSettings({
        alertsTo: asInCatalog(['group:default/sales', 'owner']),
      }),
    };
    await pass(61_000);
    await user.type(screen.getByLabelText('Every'), '30m');
    await user.click(button('Apply'));
    expect(api.changeSettings).toHaveBeenCalledWith(REF, {
      schedule: { every: '1h30m' },
    });
  });

  it('keeps unapplied edits through a look at another section', async () => {
    const { api, user } = await open();
    await user.type(screen.getByLabelText('Every'), '30m');
    await user.click(screen.getByLabelText('on-call (channel)'));
    await user.click(screen.getByText('Query'));
    expect(screen.queryByLabelText('Every')).toBeNull();

    await user.click(screen.getByText('Settings'));
    expect(screen.getByText('Not applied yet')).toBeVisible();
    await user.click(button('Apply'));
    expect(api.changeSettings).toHaveBeenCalledWith(REF, {
      schedule: { every: '1h30m' },
      alerts: { to: ['channel:on-call', 'owner'] },
    });
  });

  it.each([
    [
      'queried',
      /Refresh on a schedule.*Next runs.*These runs do not happen.*no scheduled refreshes run/,
    ],
    [
      'pushed',
      /Expect refreshes on a schedule.*Next expected runs.*These runs are not expected.*does not stop the tool or job/,
    ],
    [
      'watched',
      /Expect refreshes on a schedule.*Next expected runs.*These runs are not expected.*does not stop the tool or job/,
    ],
  ] as const)('says who runs a %s dashboard', async (kind, words) => {
    await open(
      someSettings({ state: asInCatalog('paused') }),
      aDashboard({ kind, state: 'paused' }),
    );
    expect(screen.getByRole('tabpanel')).toHaveTextContent(words);
  });

  it("names the catalog's recipients under an override", async () => {
    const override = { by: GUEST, at: at(-2 * HOUR) };
    const catalog = ['channel:on-call', 'group:default/sales'];
    await open(
      someSettings({ alertsTo: { value: ['owner'], catalog, override } }),
    );
    expect(
      screen.getByText('The catalog says: on-call (channel), sales'),
    ).toBeVisible();
  });

  it('changes who is told, and keeps the edit when it is refused', async () => {
    const { api, user } = await open();
    api.changeSettings.mockRejectedValue(await refusal(400, 'No mail there'));
    await user.click(screen.getByLabelText('on-call (channel)'));
    await user.click(screen.getByLabelText('Groups, users and e-mail'));
    await user.paste('sales, ops@example.org');
    await user.click(button('Apply'));
    expect(api.changeSettings).toHaveBeenCalledWith(REF, {
      alerts: {
        to: [
          'channel:on-call',
          'email:ops@example.org',
          'group:default/sales',
          'owner',
        ],
      },
    });
    expect(await screen.findByRole('alert')).toHaveTextContent('No mail there');
    expect(screen.getByLabelText('on-call (channel)')).toBeChecked();
  });

  it('says who overrode the catalog, and reverts that one setting', async () => {
    const override = { by: GUEST, at: at(-2 * HOUR) };
    const schedule = { value: 'manual', catalog: { every: '1h' }, override };
    const { api, user } = await open(someSettings({ schedule }));
    expect(document.body).toHaveTextContent(
      'Overridden by guest 2h agoThe catalog says: Every hour',
    );
    await user.click(button('Revert to catalog: Schedule'));
    await user.click(confirmation('Revert to catalog'));
    expect(api.changeSettings).toHaveBeenCalledWith(REF, { schedule: null });
  });

  it('is read-only for those who may not manage', async () => {
    const can = { readData: true, run: true, manage: false };
    const { api } = await open(someSettings(), aDashboard({ can }));
    expect(screen.getByLabelText('Every')).toBeDisabled();
    expect(
      within(screen.getByRole('tabpanel')).queryByRole('button'),
    ).toBeNull();
    expect(api.listKeys).not.toHaveBeenCalled();
  });
});

describe('pause and archive', () => {
  it.each([
    ['active', 'Pause', 'paused'],
    ['paused', 'Resume', 'active'],
    ['paused', 'Archive', 'archived'],
    ['archived', 'Unarchive', 'active'],
  ] as const)('when %s, %s asks first', async (state, label, target) => {
    const { api, user } = await open(
      someSettings({ state: asInCatalog(state) }),
      aDashboard({ state }),
    );
    await user.click(screen.getByText(label));
    expect(api.changeSettings).not.toHaveBeenCalled();
    await user.click(confirmation(label));
    expect(api.changeSettings).toHaveBeenCalledWith(REF, { state: target });
  });
});

describe('keys', () => {
  it('shows a new key once, with a curl line, asks before Escape closes it, and revokes it', async () => {
    const { api, user } = await open();
    const key = {
      id: 'k1',
      purpose: 'data',
      hint: 'wxyz',
      createdBy: GUEST,
      createdAt: at(0),
      lastUsedAt: null,
    } as const;
    const url = 'https://portal.example.com/data/main';
    api.createKey.mockResolvedValue({ ...key, key: 'secret-wxyz', url });
    api.listKeys.mockResolvedValue({ items: [key], pageInfo: {} });
    await user.click(screen.getByText('New data key'));
    expect(await screen.findByRole('dialog')).toHaveTextContent(
      `curl --fail -H 'Authorization: Bearer secret-wxyz' '${url}'`,
    );
    await user.keyboard('{Escape}{Escape}');
    expect(screen.getByRole('dialog')).toHaveTextContent(
      /secret-wxyz.*Have you copied the key\?/,
    );
    await user.click(confirmation('Yes, close'));
    expect(document.body).not.toHaveTextContent('secret');

    await user.click(button('Revoke: Data key ending in wxyz'));
    await user.click(confirmation('Revoke'));
    expect(api.revokeKey).toHaveBeenCalledWith(REF, 'k1');
  });
});
