import { screen, within } from '@testing-library/react';
import {
  aDashboard,
  aFailingDashboard,
  at,
} from '../../__testUtils__/fixtures';
import { greenThings, renderScreen } from '../../__testUtils__/renderScreen';
import { MINUTE } from '../../format/time';
import { Page } from '../Page';

const band = () => screen.getByRole('region', { name: 'Attention' });
const paused = aDashboard({ name: 'old', verdict: 'paused', state: 'paused' });

describe('the attention band', () => {
  it('shows the top three, and leads to the rest', async () => {
    const dashboards = [
      aFailingDashboard({ consecutiveFailures: 4 }),
      aFailingDashboard({ name: 'leads', lastSuccessAt: null }),
      aDashboard({ verdict: 'stale', needsAttention: true }),
      aDashboard({ name: 'stock', verdict: 'stale', needsAttention: true }),
    ];
    await renderScreen(<Page />, { dashboards });

    const items = within(band()).getAllByRole('listitem');
    expect(items.map(item => item.textContent)).toEqual([
      expect.stringMatching(
        /Churn.*churn.*4 times in a row.*Data from 5h ago.*is gone/,
      ),
      expect.stringMatching(/Leads.*Last refresh failed.*Never refreshed/),
      expect.stringMatching(/Revenue.*older than expected.*Data from 7m ago/),
    ]);
    expect(screen.getByRole('link', { name: 'Show all 4' })).toHaveAttribute(
      'href',
      '/data-refresh?needsAttention=true',
    );
  });

  it.each([
    ['', true],
    ['?sort=name', false],
    ['?verdict=paused', false],
    ['?tab=history', false],
  ])('at "%s", says it leads the table: %s', async (search, says) => {
    await renderScreen(<Page />, { search, dashboards: [aFailingDashboard()] });
    expect(band().textContent.includes('first in the table')).toBe(says);
  });

  it('counts as on schedule only those that are up to date', async () => {
    await renderScreen(<Page />, { dashboards: [aDashboard(), paused] });
    expect(band()).toHaveTextContent(
      '1 dashboard is on schedule. Next refresh in 53m.',
    );
  });

  it('names the dashboards that a cause affects', async () => {
    await renderScreen(<Page />, {
      dashboards: [
        aFailingDashboard({
          affects: 12,
          affected: ['Board', 'Sales', 'Tax'].map(title => ({
            title,
            entityRef: `resource:default/${title}`,
          })),
        }),
      ],
    });
    expect(band()).toHaveTextContent(
      'Affects Board, Sales, and 10 other dashboards',
    );
  });

  it('is not green over an upstream problem whose cause is out of view', async () => {
    const affected = aDashboard({ name: 'arr', verdict: 'upstream_problem' });
    await renderScreen(<Page />, { dashboards: [aDashboard(), affected] });
    expect(greenThings().filter(thing => band().contains(thing))).toEqual([]);
    expect(
      within(band()).getByText('1 dashboard has an upstream problem.'),
    ).toHaveAttribute('href', '/data-refresh?verdict=upstream_problem');
  });

  it('is not green over a live dashboard whose tables are unknown', async () => {
    const live = aDashboard({ name: 'arr', verdict: 'unknown' });
    await renderScreen(<Page />, {
      dashboards: [aDashboard({ type: 'table' }), live],
    });
    expect(greenThings().filter(thing => band().contains(thing))).toEqual([]);
    expect(
      within(band()).getByText('1 dashboard has an unknown status.'),
    ).toHaveAttribute('href', '/data-refresh?verdict=unknown');
  });

  it('is not green when none is up to date', async () => {
    await renderScreen(<Page />, { dashboards: [paused] });
    expect(band()).toHaveTextContent('Nothing is up to date');
    expect(greenThings()).toEqual([]);
  });
});

describe('the scheduler caption', () => {
  it.each([
    [at(-2 * MINUTE), false, 'Scheduler last ran 2m ago'],
    [at(-25 * MINUTE), true, 'ran 25m ago. Refreshes are delayed.'],
  ])('gives the age of a sweep at %s', async (lastSweepAt, delayed, words) => {
    const summary = { scheduler: { lastSweepAt, delayed } };
    await renderScreen(<Page />, { summary });
    expect(document.body).toHaveTextContent(words);
  });

  it('is absent without a heartbeat', async () => {
    const summary = { scheduler: { lastSweepAt: null, delayed: false } };
    await renderScreen(<Page />, { summary });
    expect(band()).toBeVisible();
    expect(document.body).not.toHaveTextContent('Scheduler');
  });
});
