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
      aDashboard({ verdict: 'paused' }),
      aDashboard({ name: 'costs', verdict: 'plan_lapsed' }),
    ];
    const { api } = await renderScreen(<HomeWidget />, { dashboards });

    const hrefOf = name =>
      screen.getByRole('link', { name }).getAttribute('href');
    expect(hrefOf('2 Failing')).toBe('/data-refresh?verdict=failing');
    expect(hrefOf('0 Stale')).toBe('/data-refresh?verdict=stale');
    expect(hrefOf('0 Check failed')).toBe('/data-refresh?verdict=check_failed');
    expect(hrefOf('1 In progress')).toBe('/data-refresh?inProgress=true');
    expect(hrefOf('2 Paused')).toBe(
      '/data-refresh?verdict=paused&verdict=plan_lapsed',
    );
    expect(hrefOf('Why: Churn')).toBe(
      '/data-refresh?dashboard=resource%3Adefault%2Fchurn',
    );
    expect(Object.values(api).flatMap(call => call.mock.calls)).toHaveLength(1);
  });

  it('does not stay green when the backend cannot be reached', async () => {
    const { world } = await renderScreen(<HomeWidget />);
    expect(greenThings()).toHaveLength(1);
    world.outage = 'error';
    await pass(61_000);
    expect(screen.getByRole('alert')).toHaveTextContent('Cannot reach');
    expect(greenThings()).toEqual([]);
  });
});
