import { screen } from '@testing-library/react';
import {
  aDashboard,
  aFailingDashboard,
  anActiveRun,
} from '../__testUtils__/fixtures';
import { greenThings, pass, renderScreen } from '../__testUtils__/renderScreen';
import { HomeWidget } from './HomeWidget';

describe('the home widget', () => {
  it('links each counter to the filtered table, from one request', async () => {
    const dashboards = [
      aFailingDashboard(),
      aFailingDashboard({ name: 'leads', activeRun: anActiveRun() }),
      aDashboard({ verdict: 'paused', state: 'paused' }),
    ];
    const { api } = await renderScreen(<HomeWidget />, { dashboards });

    const hrefOf = name =>
      screen.getByRole('link', { name }).getAttribute('href');
    expect(hrefOf('2 Failing')).toBe(
      '/data-refresh?verdict=failing&needsAttention=true',
    );
    expect(hrefOf('0 Stale')).toBe(
      '/data-refresh?verdict=stale&needsAttention=true',
    );
    expect(hrefOf('0 Check failed')).toBe(
      '/data-refresh?verdict=check_failed&needsAttention=true',
    );
    expect(hrefOf('1 In progress')).toBe('/data-refresh?inProgress=true');
    expect(hrefOf('1 Paused')).toBe('/data-refresh?state=paused');
    expect(hrefOf('Why: Churn')).toBe(
      '/data-refresh?dashboard=resource%3Adefault%2Fchurn',
    );
    expect(Object.values(api).flatMap(call => call.mock.calls)).toHaveLength(1);
  });

  it("has counters that add up to the band's number", async () => {
    const dashboards = [
      'invalid',
      'failing',
      'check_failed',
      'unknown',
      'stale',
      'upstream_problem',
      'awaiting_first_run',
    ].flatMap(verdict => [
      aDashboard({ name: verdict, verdict, needsAttention: true }),
      aDashboard({ name: `other_${verdict}`, verdict }),
    ]);
    await renderScreen(<HomeWidget />, { dashboards });

    expect(screen.getByText('7 dashboards need attention')).toBeVisible();
    expect(
      screen
        .getAllByRole('link', { name: /^\d/ })
        .map(each => each.textContent),
    ).toEqual([
      '1 Failing',
      '1 Invalid definition',
      '1 Check failed',
      '1 Unknown',
      '1 Stale',
      '1 Awaiting first run',
      '1 Upstream problem',
    ]);
  });

  it.each([
    ['paused', '1 Paused'],
    ['archived', '1 Archived'],
  ])(
    'counts a failing dashboard that is %s by its state, and nothing in red',
    async (state, name) => {
      const dashboards = [
        aDashboard(),
        aFailingDashboard({ state, needsAttention: false }),
      ];
      await renderScreen(<HomeWidget />, { dashboards });

      expect(screen.getByText('1 dashboard is on schedule.')).toBeVisible();
      expect(screen.getByRole('link', { name: '0 Failing' })).toBeVisible();
      expect(document.querySelector('[data-tone="danger"]')).toBeNull();
      expect(screen.getByRole('link', { name })).toHaveAttribute(
        'href',
        `/data-refresh?state=${state}`,
      );
    },
  );

  it('does not stay green when the backend cannot be reached', async () => {
    const { world } = await renderScreen(<HomeWidget />);
    expect(greenThings()).toHaveLength(1);
    world.outage = 'error';
    await pass(61_000);
    expect(screen.getByRole('alert')).toHaveTextContent('Cannot reach');
    expect(greenThings()).toEqual([]);
  });
});
