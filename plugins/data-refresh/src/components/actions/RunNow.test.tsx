import { screen, within } from '@testing-library/react';
import { refusal } from '../../__testUtils__/fakeApi';
import {
  aBlockedDashboard,
  aCheck,
  aDashboard,
  aFailingDashboard,
  anActiveRun,
} from '../../__testUtils__/fixtures';
import { pass, renderScreen } from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

const button = name => screen.getByRole('button', { name });

describe('Run now', () => {
  it('starts nothing unless it is confirmed', async () => {
    const { api, user } = await renderScreen(<Page />);
    await user.click(button('Run now: Revenue'));
    await user.click(button('Not now'));
    expect(screen.queryByRole('dialog')).toBeNull();
    expect(api.startRun).not.toHaveBeenCalled();
  });

  it('shows the queued run at once, and its outcome within seconds', async () => {
    const { api, user, world } = await renderScreen(<Page />);
    await user.click(button('Run now: Revenue'));
    await user.click(button('Run now'));
    expect(api.startRun).toHaveBeenCalledWith('resource:default/revenue', {});
    expect(await screen.findByText(/Refresh queued/)).toBeVisible();

    world.dashboards = [aDashboard({ lastSuccessAt: new Date().toJSON() })];
    await pass(2100);
    expect(screen.getByRole('grid')).toHaveTextContent('Updated just now');
  });

  it.each([
    [409, 'A refresh is already in progress'],
    [403, 'The refresh was not started'],
  ])('tells of a %d plainly', async (status, words) => {
    const { api, user } = await renderScreen(<Page />);
    api.startRun.mockRejectedValue(await refusal(status, 'From the backend'));
    await user.click(button('Run now: Revenue'));
    await user.click(button('Run now'));
    const alert = await within(screen.getByRole('dialog')).findByRole('alert');
    expect(alert).toHaveTextContent(`${words}From the backend`);
  });

  it('is not offered for an invalid definition', async () => {
    const dashboards = [aDashboard({ verdict: 'invalid', schedule: null })];
    await renderScreen(<Page />, { dashboards });
    expect(screen.getByRole('grid')).toHaveTextContent('Invalid definition');
    expect(screen.queryByText('Run now')).toBeNull();
  });

  it('is not offered, nor Cancel or the snapshot, to a user with no role', async () => {
    const can = { run: false, readData: false };
    const dashboards = [
      aDashboard({ can }),
      aDashboard({ name: 'busy', can, activeRun: anActiveRun({ can }) }),
    ];
    const { user } = await renderScreen(<Page />, { dashboards });
    expect(screen.queryByText(/^(Run now|Cancel)$/)).toBeNull();
    await user.click(button('More actions: Revenue'));
    expect(screen.getAllByRole('menuitem').map(i => i.textContent)).toEqual([
      'View query',
      'View lineage',
      'View history',
    ]);
  });
});

describe('Publish anyway', () => {
  const search = '?dashboard=resource:default/churn';

  it('waives blocking once it is confirmed, and names only the checks that block', async () => {
    const { api, user } = await renderScreen(<Page />, {
      search,
      dashboards: [aBlockedDashboard()],
      checks: {
        items: [
          aCheck({ blocking: true, state: 'failed' }),
          aCheck({ name: 'fresh', state: 'failed' }),
          aCheck({ name: 'volume', blocking: true }),
        ],
      },
    });
    await user.click(button('Publish anyway'));
    const dialog = within(screen.getByRole('dialog'));
    expect(await dialog.findByText('grain')).toBeVisible();
    expect(api.startRun).not.toHaveBeenCalled();

    await user.click(dialog.getByRole('button', { name: 'Publish anyway' }));
    expect(api.startRun).toHaveBeenCalledWith('resource:default/churn', {
      waiveBlocking: true,
    });
  });

  it.each([
    [
      'to an operator',
      aBlockedDashboard({ can: { run: true, manage: false } }),
    ],
    ['after another kind of failure', aFailingDashboard()],
  ])('is not offered %s', async (_, dashboard) => {
    await renderScreen(<Page />, { search, dashboards: [dashboard] });
    expect(button('Run now: Churn')).toBeVisible();
    expect(screen.queryByText('Publish anyway')).toBeNull();
  });
});

describe('Cancel', () => {
  it('cancels the run in flight, and tells of a refusal', async () => {
    const dashboards = [aDashboard({ activeRun: anActiveRun({ id: 'r2' }) })];
    const { api, user, toast } = await renderScreen(<Page />, { dashboards });
    api.cancelRun.mockRejectedValue(await refusal(409, 'It has finished'));
    await user.click(button('Cancel Revenue #2'));
    await pass(1);
    expect(api.cancelRun).toHaveBeenCalledWith('r2');
    expect(toast).toHaveBeenCalledWith({
      status: 'danger',
      title: 'The run was not cancelled',
      description: 'It has finished',
    });
  });
});
