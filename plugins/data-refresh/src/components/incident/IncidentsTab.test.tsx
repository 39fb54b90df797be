import { screen, within } from '@testing-library/react';
import { at } from '../../__testUtils__/fixtures';
import {
  currentSearch,
  pass,
  renderScreen,
} from '../../__testUtils__/renderScreen';
import { HOUR } from '../../format/time';
import { Page } from '../Page';

const anIncident = (id, title, overrides = {}) => ({
  id,
  title,
  entityRef: `resource:default/${title.toLowerCase()}`,
  owner: 'group:default/finance',
  tier: 2,
  kind: 'queried',
  verdict: 'failing',
  mute: null,
  check: null,
  causes: ['The refresh failed.'],
  openedAt: at(-HOUR),
  closedAt: null,
  acknowledgedAt: null,
  assignee: null,
  notes: 0,
  lastNote: null,
  canAct: true,
  ...overrides,
});

const QUEUE = {
  items: [
    anIncident('1', 'Churn'),
    anIncident('2', 'Ledger'),
    anIncident('3', 'Payroll', { canAct: false }),
  ],
  pageInfo: {},
};

const button = name => screen.getByRole('button', { name });

describe('the Incidents tab', () => {
  it('takes its filters from the URL, and clears only its own', async () => {
    const { api, user } = await renderScreen(<Page />, {
      search:
        '?tab=incidents&closed=true&tier=1,9&assignee=me&acknowledged=no&owner=sales&verdict=stale',
    });
    expect(api.queryIncidents).toHaveBeenLastCalledWith(
      expect.objectContaining({
        state: 'closed',
        tier: [1],
        assignee: ['me'],
        acknowledged: false,
        owner: ['sales'],
      }),
    );
    expect(
      screen.getByText('No incident matches these filters.'),
    ).toBeVisible();
    await user.click(button('Clear filters'));
    expect(currentSearch()).toBe('?tab=incidents&closed=true&verdict=stale');
  });

  it('acts on the selected incidents, and keeps those that were refused selected', async () => {
    const { api, user, toast } = await renderScreen(<Page />, {
      search: '?tab=incidents',
      answers: {
        queryIncidents: QUEUE,
        actOnIncidents: {
          done: ['1'],
          refused: [{ id: '2', reason: 'Incident 2 has closed.' }],
        },
      },
    });
    await user.click(screen.getByRole('checkbox', { name: 'Select all' }));
    await user.click(button('Acknowledge'));
    await pass(1);

    expect(api.actOnIncidents).toHaveBeenCalledWith({
      action: 'acknowledge',
      ids: ['1', '2'],
    });
    expect(toast).toHaveBeenCalledWith(
      expect.objectContaining({ title: 'Acknowledged Churn' }),
    );
    expect(screen.getByRole('alert')).toHaveTextContent(
      'Ledger: Incident 2 has closed.',
    );
    const boxes = within(
      screen.getByRole('list', { name: 'Incidents' }),
    ).getAllByRole('checkbox');
    expect(boxes.map(box => box.checked)).toEqual([false, true]);
  });

  it('shows a note as it was typed, and keeps one that could not be stored', async () => {
    const text = '<b>Ask</b> user:default/guest';
    const { api, user } = await renderScreen(<Page />, {
      search: '?tab=incidents&incident=1',
      answers: {
        getIncident: anIncident('1', 'Churn', {
          timeline: [
            {
              id: '7',
              at: at(-HOUR),
              type: 'note',
              actor: null,
              text,
              forReaders: false,
            },
          ],
        }),
      },
    });
    expect(screen.getByText(text)).toBeVisible();

    const field = screen.getByRole('textbox', { name: 'Add a note' });
    const mark = screen.getByRole('checkbox', { name: 'Show to readers' });
    expect(mark).toHaveAccessibleDescription(
      /every dashboard it affects.*no sign-in/,
    );
    await user.click(field);
    await user.paste('Back by ten');
    await user.click(mark);
    api.addNote.mockRejectedValueOnce(new Error('No answer'));
    await user.click(button('Add note'));
    await pass(1);
    expect(field).toHaveValue('Back by ten');

    await user.click(button('Add note'));
    await pass(1);
    expect(api.addNote).toHaveBeenLastCalledWith('1', {
      text: 'Back by ten',
      forReaders: true,
    });
    expect([field.value, mark.checked]).toEqual(['', false]);
  });
});
