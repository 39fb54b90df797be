import { screen } from '@testing-library/react';
import { aDashboard } from '../../__testUtils__/fixtures';
import { renderScreen } from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

describe("a dashboard's page", () => {
  it('shows its tier and runbook, and lets someone with no role follow it and stop again', async () => {
    const runbook = 'https://wiki.example.com/arr';
    const dashboard = aDashboard({
      tier: 1,
      runbook,
      can: { readData: false, run: false, manage: false },
    });
    const { api, user } = await renderScreen(<Page />, {
      search: `?dashboard=${dashboard.entityRef}`,
      dashboards: [dashboard],
    });
    expect(
      screen.getByText('1, inherited from a dashboard downstream'),
    ).toBeVisible();
    expect(
      screen.getByRole('link', { name: 'wiki.example.com' }),
    ).toHaveAttribute('href', runbook);

    api.getFollowing.mockResolvedValue({ following: true });
    await user.click(await screen.findByRole('button', { name: 'Follow' }));
    expect(api.follow).toHaveBeenCalledWith(dashboard.entityRef);
    await user.click(await screen.findByRole('button', { name: 'Unfollow' }));
    expect(api.unfollow).toHaveBeenCalledWith(dashboard.entityRef);
  });
});
