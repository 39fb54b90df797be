import { cleanup, screen } from '@testing-library/react';
import {
  aDashboard,
  aFailingDashboard,
  anActiveRun,
} from '../../__testUtils__/fixtures';
import { pass, renderScreen } from '../../__testUtils__/renderScreen';
import { Banner } from './Banner';

describe('the portal banner', () => {
  afterEach(() => localStorage.clear());

  it('stays hidden after a reload, until the trouble has ended and come again', async () => {
    const dashboards = [aFailingDashboard()];
    const { user } = await renderScreen(<Banner />, { dashboards });
    await user.click(screen.getByRole('button', { name: /^Hide/ }));
    cleanup();
    const { world } = await renderScreen(<Banner />, { dashboards });
    expect(screen.queryByRole('complementary')).toBeNull();

    for (const next of [[aDashboard()], dashboards]) {
      world.dashboards = next;
      await pass(61_000);
    }
    expect(screen.getByRole('complementary')).toBeVisible();
  });

  it('stays away while dashboards are only paused, archived or in progress', async () => {
    const dashboards = [
      aDashboard({
        verdict: 'paused',
        state: 'paused',
        activeRun: anActiveRun(),
      }),
      aFailingDashboard({ state: 'archived', needsAttention: false }),
    ];
    await renderScreen(<Banner />, { dashboards });
    expect(screen.queryByRole('complementary')).toBeNull();
  });

  it.each([
    ['invalid', '1 Invalid definition'],
    ['upstream_problem', '1 Upstream problem'],
    ['awaiting_first_run', '1 Awaiting first run'],
  ])('shows when all that needs attention is %s', async (verdict, name) => {
    await renderScreen(<Banner />, {
      dashboards: [aDashboard({ verdict, needsAttention: true })],
    });
    expect(screen.getByRole('link', { name })).toHaveAttribute(
      'href',
      `/data-refresh?verdict=${verdict}&needsAttention=true`,
    );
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
      '/data-refresh?verdict=failing&needsAttention=true',
    );
    await user.click(screen.getByRole('button', { name: /^Hide/ }));
    await pass(61_000);
    expect(screen.queryByRole('complementary')).toBeNull();

    world.dashboards.push(
      aDashboard({ verdict: 'stale', needsAttention: true }),
    );
    await pass(61_000);
    expect(screen.getByRole('link', { name: '1 Stale' })).toBeVisible();
  });
});
