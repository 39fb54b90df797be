import { screen, within } from '@testing-library/react';
import { at } from '../../__testUtils__/fixtures';
import { renderScreen } from '../../__testUtils__/renderScreen';
import { t } from '../../__testUtils__/translate';
import {
  earlierMonths,
  formatShare,
  kindOfDay,
} from '../../format/reliability';
import { HOUR } from '../../format/time';
import { Page } from '../Page';

const timeOf = given => ({
  upToDate: 0,
  trouble: 0,
  paused: 0,
  archived: 0,
  unscheduled: 0,
  maintenance: 0,
  unknown: 0,
  ...given,
});
const outcome = { incidents: 2, timeToAcknowledge: null, timeToRecover: HOUR };
const figures = {
  ...outcome,
  trusted: 0.75,
  time: timeOf({ upToDate: 3 * HOUR, trouble: HOUR, paused: 4 * HOUR }),
  previous: { ...outcome, trusted: 0.5 },
};

describe('reliability', () => {
  it('never rounds trouble away', () => {
    expect([0.999999, 0.995, 0.29].map(share => formatShare(share, t))).toEqual(
      ['99.99%', '99.5%', '29%'],
    );
    expect(
      [
        { upToDate: HOUR, trouble: 1 },
        { trouble: HOUR },
        { upToDate: 1, paused: HOUR },
        { paused: 1, unknown: HOUR },
        { unknown: HOUR },
      ].map(given => kindOfDay(timeOf(given))),
    ).toEqual(['brief', 'bad', 'good', 'uncounted', 'unknown']);
  });

  it("offers the months of the portal's time zone", () => {
    const months = earlierMonths(Date.parse('2027-01-31T23:30Z'), 'Asia/Tokyo');
    expect([months[0], months.at(-1)]).toEqual(['2027-01', '2026-01']);
  });

  it('shows the month of the link beside the one before, and asks for more rows', async () => {
    const { api, user } = await renderScreen(<Page />, {
      search: '?tab=reliability&month=2027-01',
      answers: {
        getReliability: {
          to: at(0),
          month: '2027-01',
          timezone: 'UTC',
          total: { ...figures, dashboards: 30 },
          teams: [],
          tiers: [],
          causes: [{ entityRef: null, title: null, time: HOUR, dashboards: 1 }],
          items: [
            {
              ...figures,
              entityRef: 'resource:default/arr',
              title: 'ARR',
              owner: null,
              tier: 1,
              objective: { target: 0.995, allowance: HOUR, left: -2 * HOUR },
            },
          ],
        },
      },
    });

    const items = within(screen.getByRole('region', { name: 'By dashboard' }));
    expect(items.getAllByRole('cell').map(cell => cell.textContent)).toEqual([
      '75%was 50%',
      '2was 2',
      '–',
      '1hwas 1h',
      'Paused: 50%',
      '99.5%Missed by 2h',
    ]);
    expect(screen.getByText(/^Hidden from you/)).toBeInTheDocument();
    await user.click(screen.getByRole('button', { name: 'Show more' }));
    expect(api.getReliability).toHaveBeenLastCalledWith(
      expect.objectContaining({ month: '2027-01', limit: 125 }),
    );
  });
});
