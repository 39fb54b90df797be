import { screen } from '@testing-library/react';
import { NOW, at } from '../../__testUtils__/fixtures';
import { currentSearch, renderScreen } from '../../__testUtils__/renderScreen';
import { HOUR } from '../../format/time';
import { Page } from '../Page';

const entry = {
  id: '1',
  at: at(-HOUR),
  kind: 'alert',
  status: 'failed',
  entityRef: 'resource:default/revenue',
  title: 'Revenue',
  removed: false,
  actor: null,
  text: 'The alert to <b>finance</b> did not arrive.',
};

function answersOf(items) {
  const totals = { rows: 96_412, bytes: 1_200_000 };
  return { listActivity: { items, pageInfo: {}, totals } };
}

describe('activity', () => {
  it('shows the totals, and links only dashboards that still exist', async () => {
    const gone = {
      ...entry,
      id: '2',
      title: 'Churn',
      removed: true,
      text: 'Removed.',
    };
    await renderScreen(<Page />, {
      search: '?tab=activity',
      answers: answersOf([entry, gone]),
    });
    expect(screen.getByRole('tabpanel')).toHaveTextContent(
      '96,412 rows and 1.2MB',
    );
    expect(screen.getByText(entry.text).closest('li')).toHaveTextContent(
      /Alert · Failed.*1h ago/,
    );
    expect(screen.getByRole('link', { name: 'Revenue' })).toBeVisible();
    expect(screen.getByText('Churn (removed)').closest('a')).toBeNull();
  });

  it.each([
    [
      'alert',
      'The alert was sent to group:default/sales.',
      'The alert was sent to sales.',
    ],
    [
      'settings',
      'Changed who is told to channel:ops, email:a.b@example.com, user:eu/guest.',
      'Changed who is told to ops (channel), a.b@example.com, eu/guest.',
    ],
    [
      'incident',
      'Muted: ask group:default/sales',
      'Muted: ask group:default/sales',
    ],
  ])(
    'names recipients, and leaves quoted words alone: %s',
    async (kind, text, shown) => {
      await renderScreen(<Page />, {
        search: '?tab=activity',
        answers: answersOf([{ ...entry, kind, text }]),
      });
      expect(screen.getByText(shown)).toBeVisible();
    },
  );

  it.each([
    ['user:default/guest', 'guest'],
    ['nightly-job', 'nightly-job'],
    ['plugin:catalog', 'plugin:catalog'],
  ])('names the actor %s', async (actor, name) => {
    await renderScreen(<Page />, {
      search: '?tab=activity',
      answers: answersOf([{ ...entry, actor }]),
    });
    expect(screen.getByText(`Alert · Failed · by ${name}`)).toBeVisible();
  });

  it("takes its filters from the URL, and its time from the server's clock", async () => {
    const { api, user } = await renderScreen(<Page />, {
      search: '?tab=activity&kind=alert,nonsense&outcome=failed&period=hour',
      skew: 9 * HOUR,
      answers: answersOf([]),
    });
    const [query] = api.listActivity.mock.lastCall;
    expect(query).toMatchObject({ kind: ['alert'], status: ['failed'] });
    expect(Math.abs(Date.parse(query.since) - (NOW - HOUR))).toBeLessThan(1000);
    expect(screen.getByText(/No activity matches/)).toBeVisible();

    await user.click(screen.getByRole('button', { name: 'Clear filters' }));
    expect(currentSearch()).toBe('?tab=activity');
  });
});
