import { screen } from '@testing-library/react';
import { aRun } from '../../__testUtils__/fixtures';
import { renderScreen } from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

// Recharts measures its container, which jsdom does not lay out.
jest.mock('./RunBars', () => () => null);

const search = '?dashboard=resource:default/revenue&section=history';

describe('the charts', () => {
  it("say in words what they show, leaving out a failed run's partial count", async () => {
    const runs = [
      aRun({ number: 3, status: 'failed', rows: 7 }),
      aRun({ number: 2, rows: 900 }),
      aRun({ number: 1, rows: 1200 }),
    ];
    await renderScreen(<Page />, { search, runs });
    expect(screen.getByRole('region', { name: 'Row count' })).toHaveTextContent(
      'Last 3 runs · 1 failed · Latest 900, from 900 to 1,200',
    );
  });

  it('wait for a second run', async () => {
    await renderScreen(<Page />, { search });
    expect(screen.getByText('Charts appear after two runs.')).toBeVisible();
  });
});
