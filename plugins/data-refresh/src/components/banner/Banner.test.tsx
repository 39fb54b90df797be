import { screen } from '@testing-library/react';
import {
  aDashboard,
  aFailingDashboard,
  anActiveRun,
} from '../../__testUtils__/fixtures';
import { pass, renderScreen } from '../../__testUtils__/renderScreen';
import { Banner } from './Banner';

describe('the portal banner', () => {
  it('stays away while dashboards are only paused or in progress', async () => {
    const dashboards = [
      aDashboard({ verdict: 'paused', activeRun: anActiveRun() }),
    ];
    await renderScreen(<Banner />, { dashboards });
    expect(screen.queryByRole('complementary')).toBeNull();
  });

  it.each(['hang', 'error'])(
    'puts nothing on the page after an outage: %s',
    async outage => {
      await renderScreen(<Banner />, { outage });
      expect(document.body).toHaveTextContent(/^$/);
      expect(screen.queryByRole('progressbar')).toBeNull();
    },
  );

  it('links its counters, and once hidden comes back for new trouble', async () => {
    const { user, world } = await renderScreen(<Banner />, {
      dashboards: [aFailingDashboard()],
    });
    expect(screen.getByRole('link', { name: '1 Failing' })).toHaveAttribute(
      'href',
      '/data-refresh?verdict=failing',
    );
    await user.click(screen.getByRole('button', { name: /^Hide/ }));
    await pass(61_000);
    expect(screen.queryByRole('complementary')).toBeNull();

    world.dashboards.push(aDashboard({ verdict: 'stale' }));
    await pass(61_000);
    expect(screen.getByRole('link', { name: '1 Stale' })).toBeVisible();
  });
});
