import { screen } from '@testing-library/react';
import { at } from '../../__testUtils__/fixtures';
import {
  greenThings,
  pass,
  renderScreen,
} from '../../__testUtils__/renderScreen';
import { HOUR } from '../../format/time';
import { Page } from '../Page';

const rates = {
  entityRef: 'resource:default/rates',
  title: 'Rates',
  verdict: 'up_to_date',
  upstreams: [],
  bars: [
    { status: 'failed', from: at(-20 * HOUR), to: at(-10 * HOUR), runs: 1 },
    { status: 'succeeded', from: at(-HOUR), to: at(-HOUR), runs: 3 },
  ],
  slots: [at(HOUR)],
};
const revenue = {
  ...rates,
  entityRef: 'resource:default/revenue',
  title: 'Revenue',
  upstreams: [rates.entityRef, 'resource:default/orders'],
  bars: [],
  slots: [],
};

function renderTimeline(items) {
  const span = { from: at(-30 * HOUR), now: at(0), to: at(10 * HOUR) };
  return renderScreen(<Page />, {
    search: '?tab=timeline',
    answers: { getTimeline: { ...span, items, pageInfo: {} } },
  });
}

describe('the timeline', () => {
  it('places runs by their times, and says the same in words', async () => {
    await renderTimeline([rates, revenue]);
    expect(screen.getByTitle(/^Failed, /)).toHaveStyle({
      width: '25%',
      right: '50%',
    });
    expect(
      screen.getByRole('link', {
        name: /Rates. Succeeded: 3. Failed: 1. Next run/,
      }),
    ).toHaveAttribute('href', expect.stringContaining('tab=history'));
    expect(
      screen.getByRole('link', { name: /Revenue. No runs$/ }),
    ).toBeVisible();
    expect(screen.getByText('After Rates, 1 on another page')).toBeVisible();
  });

  it('leaves out what a closer look does not reach', async () => {
    const { user } = await renderTimeline([rates]);
    await user.click(screen.getByRole('radio', { name: '6h' }));
    expect(screen.queryByTitle(/^Failed, /)).toBeNull();
    expect(screen.getByTitle(/^Succeeded: 3 runs/)).toBeVisible();
  });

  it('loses its green when the backend cannot be reached', async () => {
    const { api } = await renderTimeline([rates]);
    const frame = screen.getByTitle(/^Succeeded/).closest('[data-confirmed]');
    expect(frame).toHaveAttribute('data-confirmed', 'true');
    api.getTimeline.mockRejectedValue(new TypeError('Failed to fetch'));
    await pass(61_000);
    expect(frame).toHaveAttribute('data-confirmed', 'false');
    expect(greenThings()).toEqual([]);
  });

  it('says when no lane matches', async () => {
    await renderTimeline([]);
    expect(screen.getByText(/Nothing matches/)).toBeVisible();
  });
});
