import { screen, within } from '@testing-library/react';
import { anAgedUpstream } from '../../__testUtils__/fixtures';
import { renderScreen } from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

const search = '?dashboard=resource:default/revenue&section=diagnosis';
const rates = anAgedUpstream();

describe('the diagnosis', () => {
  it('marks the causes that may explain the number, and leads upstream', async () => {
    const diagnosis = {
      trouble: [],
      causes: [
        {
          id: 'pending',
          suspect: false,
          findings: [{ text: 'Nothing is running.' }],
        },
        {
          id: 'halted',
          suspect: true,
          findings: [
            { text: '<b>Rates</b> is paused.', entityRef: rates.entityRef },
          ],
        },
      ],
      chain: [{ ...rates, depth: 2 }],
    };
    await renderScreen(<Page />, { search, diagnosis });

    const checklist = within(screen.getByRole('list', { name: /look wrong/ }));
    const [pending, halted] = checklist.getAllByRole('listitem');
    expect(pending).toHaveTextContent(/Nothing found.*Nothing is running/);
    expect(halted).toHaveTextContent(/May explain it.*<b>Rates<\/b> is paused/);
    expect(checklist.getByText('Open Rates')).toHaveAttribute(
      'href',
      '/data-refresh?dashboard=resource%3Adefault%2Frates',
    );
    expect(screen.getByRole('list', { name: 'Upstream' })).toHaveTextContent(
      /Rates.*Paused.*Stale.*2 steps up/,
    );
  });

  it('leads from known trouble to the run and the checks', async () => {
    const trouble = [
      { text: 'Its last refresh failed.', runId: '7' },
      { text: 'Check "grain" did not pass.', check: 'grain' },
    ];
    const causes = [{ id: 'window', suspect: true, findings: [] }];
    await renderScreen(<Page />, {
      search,
      diagnosis: { trouble, causes, chain: [] },
    });

    const page = '/data-refresh?dashboard=resource%3Adefault%2Frevenue';
    expect(screen.getByRole('list', { name: /look wrong/ })).toHaveTextContent(
      /^What is known to be wrong.*default filter/,
    );
    expect(screen.getByText('Open the checks')).toHaveAttribute('href', page);
    expect(screen.getByText('Open the run')).toHaveAttribute(
      'href',
      `${page}&section=history&expanded=7`,
    );
  });

  it('says when there is no upstream', async () => {
    await renderScreen(<Page />, { search });
    expect(screen.getByText(/nothing upstream/)).toBeVisible();
  });
});
