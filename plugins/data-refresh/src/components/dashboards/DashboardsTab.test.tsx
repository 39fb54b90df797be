import { screen, within } from '@testing-library/react';
import {
  aDashboard,
  aFailingDashboard,
  anActiveRun,
  at,
} from '../../__testUtils__/fixtures';
import {
  currentSearch,
  pass,
  renderScreen,
} from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

const row = name => screen.getByRole('row', { name: new RegExp(`^${name}`) });
const lastQuery = api => api.listDashboards.mock.lastCall[0];

describe('the Dashboards tab', () => {
  it('marks a dashboard that is muted or overridden', async () => {
    const mute = { until: '2027-04-01T00:00:00Z', reason: 'Known', by: 'ops' };
    const dashboards = [aDashboard({ mute, overridden: true })];
    await renderScreen(<Page />, { dashboards });
    expect(screen.getByRole('rowheader')).toHaveTextContent(
      'Muted · Overridden',
    );
  });

  it('shows the state beside a verdict that hides it, and filters by it', async () => {
    const { api, user } = await renderScreen(<Page />, {
      dashboards: [
        aFailingDashboard({ state: 'archived', needsAttention: false }),
        aDashboard({ verdict: 'paused', state: 'paused' }),
      ],
    });
    expect(row('Churn')).toHaveTextContent('FailingArchived');
    expect(within(row('Revenue')).getAllByText('Paused')).toHaveLength(1);

    await user.click(screen.getByRole('button', { name: /State/ }));
    await user.click(screen.getByRole('option', { name: 'Archived' }));
    expect(currentSearch()).toBe('?state=archived');
    expect(lastQuery(api)).toMatchObject({ state: ['archived'], verdict: [] });
  });

  it('pauses a dashboard from its menu, once confirmed', async () => {
    const { api, user } = await renderScreen(<Page />);
    await user.click(screen.getByRole('button', { name: /^More actions/ }));
    await user.click(screen.getByRole('menuitem', { name: /^Pause/ }));
    expect(api.changeSettings).not.toHaveBeenCalled();
    await user.click(screen.getByRole('button', { name: /^Pause/ }));
    expect(api.changeSettings).toHaveBeenCalledWith(
      'resource:default/revenue',
      { state: 'paused' },
    );
  });

  it('words a failed refresh and its retry apart from an update', async () => {
    await renderScreen(<Page />, {
      dashboards: [aFailingDashboard(), aDashboard()],
    });
    expect(row('Revenue')).toHaveTextContent(
      /finance · warehouse.*Up to date.*Updated 7m ago.*Every hour.*in 53m.*1,200/,
    );
    expect(row('Churn')).toHaveTextContent(
      /Failing.*Last run failed · Data from 5h ago.*Retry in 9m/,
    );
    expect(row('Churn')).not.toHaveTextContent('Updated');
  });

  it.each([
    [/Queued.*Waiting for a free runner/, { waitingFor: 'runner' }],
    [/Waiting for other runs on warehouse/, { waitingFor: 'source' }],
    [/Refreshing now.*Connecting/, { status: 'running', stage: 'connecting' }],
    [
      /\+96K.*24K\/s/,
      {
        status: 'running',
        stage: 'reading',
        stages: [{ stage: 'reading', startedAt: at(-4000) }],
        rows: 96_000,
      },
    ],
  ])('shows a run in flight as %s', async (words, run) => {
    const dashboards = [aDashboard({ activeRun: anActiveRun(run) })];
    await renderScreen(<Page />, { dashboards });
    expect(row('Revenue')).toHaveTextContent(words);
  });

  it.each([
    ['2 of 2 pass', 'success', { passed: 2 }],
    ['1 of 2 pass', 'neutral', { pending: 1 }],
    ['1 of 2 pass', 'warning', { warned: ['volume'] }],
    ['1 of 2 pass', 'danger', { failed: ['grain'] }],
  ])('says that %s, in the tone %s', async (words, tone, tally) => {
    const checks = { ...aDashboard().checks, total: 2, passed: 1, ...tally };
    await renderScreen(<Page />, {
      dashboards: [aDashboard({ checks }), aFailingDashboard()],
    });
    expect(screen.getByText(words)).toHaveAttribute('data-tone', tone);
    expect(row('Churn')).toHaveTextContent('No checks');
  });

  it('claims no update for a dashboard that only checks', async () => {
    const dashboards = [
      aDashboard({ served: null, schedule: { after: 'upstream' } }),
    ];
    await renderScreen(<Page />, { dashboards });
    expect(row('Revenue')).toHaveTextContent(
      /Last successful run 7m ago.*After upstream/,
    );
  });

  it('reveals the timestamp of an age on hover', async () => {
    const { user } = await renderScreen(<Page />);
    await user.hover(screen.getByText('7m ago'));
    expect(screen.getByText('7m ago')).toHaveAccessibleDescription(/2027/);
  });

  it('shows a title as text, and links only to the web', async () => {
    const links = [
      { url: 'data:text/html,hello', title: 'Inline' },
      { url: 'https://bi.example.com/arr', title: 'Open in BI' },
    ];
    const dashboards = [aDashboard({ title: '<b>ARR</b>', links })];
    await renderScreen(<Page />, { dashboards });
    const hrefs = within(screen.getByRole('rowheader'))
      .getAllByRole('link')
      .map(link => [link.textContent, link.getAttribute('href')]);
    expect(hrefs).toEqual([
      ['<b>ARR</b>', '/data-refresh?dashboard=resource%3Adefault%2Frevenue'],
      ['', 'https://bi.example.com/arr'],
    ]);
  });

  it('asks for what the URL says, and can clear it', async () => {
    const { api, user } = await renderScreen(<Page />, {
      search: '?verdict=stale&source=exports&inProgress=true&sort=name',
    });
    expect(lastQuery(api)).toMatchObject({
      verdict: ['stale'],
      source: ['exports'],
      inProgress: true,
      sort: 'name',
    });
    await user.click(screen.getByRole('button', { name: 'In progress' }));
    expect(lastQuery(api).inProgress).toBeUndefined();
    await user.click(screen.getByRole('button', { name: 'Clear filters' }));
    expect(currentSearch()).toBe('?sort=name');
  });

  it('puts the search and filters in the URL', async () => {
    const { api, user } = await renderScreen(<Page />);
    await user.type(screen.getByRole('searchbox'), 'rev');
    await user.click(screen.getByRole('button', { name: 'Mine' }));
    await pass(300);
    await user.click(screen.getByRole('button', { name: /Owner/ }));
    await user.click(screen.getByRole('option', { name: 'sales' }));

    expect(currentSearch()).toBe(
      '?mine=true&search=rev&owner=group%3Adefault%2Fsales',
    );
    expect(lastQuery(api)).toMatchObject({ search: 'rev', mine: true });
  });

  it('pages through the server, and starts over when a filter changes', async () => {
    const dashboards = Array.from({ length: 27 }, (_, index) =>
      aDashboard({ name: `board-${index}` }),
    );
    const { user } = await renderScreen(<Page />, { dashboards });
    await user.click(screen.getByLabelText('Next table page'));
    expect(await screen.findByText('Board-26')).toBeVisible();
    expect(screen.getByText('26–27 of 27')).toBeVisible();

    await user.click(screen.getByText('Mine'));
    expect(currentSearch()).toBe('?mine=true');
  });

  it('numbers the rows of a page that an address opens, and turns back from it', async () => {
    const dashboards = Array.from({ length: 103 }, (_, index) =>
      aDashboard({ name: `board-${index}` }),
    );
    const { user } = await renderScreen(<Page />, {
      dashboards,
      search: '?cursor=100',
    });
    expect(screen.getByText('101–103 of 103')).toBeVisible();
    await user.click(screen.getByLabelText('Previous table page'));
    expect(currentSearch()).toBe('?cursor=75');
  });

  it('tells equal titles apart', async () => {
    const title = 'Sales';
    await renderScreen(<Page />, {
      dashboards: [
        aDashboard({ title, name: 'north' }),
        aDashboard({ title, name: 'south' }),
        aDashboard({ title, entityRef: 'resource:emea/revenue' }),
      ],
    });
    expect(
      screen.getAllByRole('rowheader').map(cell => cell.textContent),
    ).toEqual([
      'Salesnorth · finance · warehouse',
      'Salessouth · finance · warehouse',
      'Sales (emea)finance · warehouse',
    ]);
  });

  it('offers the owners that there are now, also after an outage', async () => {
    const { api, user, world } = await renderScreen(<Page />, {
      search: '?tab=history',
    });
    const facets = await api.getFacets();
    world.outage = 'error';
    await user.click(screen.getByRole('tab', { name: 'Dashboards' }));
    world.outage = undefined;
    await pass(11_000);
    api.getFacets.mockResolvedValue({
      ...facets,
      owners: ['group:default/tax'],
    });
    await pass(61_000);
    await user.click(screen.getByRole('button', { name: /Owner/ }));
    expect(screen.getByRole('option')).toHaveTextContent('tax');
  });

  it('calls tables and jobs what they are, and filters by type, project and tag', async () => {
    const { api, user } = await renderScreen(<Page />, {
      dashboards: [
        aFailingDashboard(),
        aFailingDashboard({
          name: 'orders',
          type: 'table',
          project: 'shop',
          tags: ['gold'],
        }),
        aDashboard({ name: 'load', type: 'job' }),
      ],
    });
    expect(
      screen.getByText('1 dashboard and 1 table need attention'),
    ).toBeVisible();
    expect(
      screen.getByRole('tab', { name: 'Dashboards and data' }),
    ).toBeVisible();
    expect(screen.getAllByRole('rowheader')[2]).toHaveTextContent(
      'LoadJob · finance',
    );

    for (const [filter, option] of [
      ['Type', 'Table'],
      ['Project', 'shop'],
      ['Tag', 'gold'],
    ]) {
      await user.click(screen.getByText(filter, { selector: 'button *' }));
      await user.click(screen.getByRole('option', { name: option }));
      await user.keyboard('{Escape}');
    }
    expect(lastQuery(api)).toMatchObject({
      type: ['table'],
      project: ['shop'],
      tag: ['gold'],
    });
  });

  it('tells no match apart from no dashboards', async () => {
    const { world } = await renderScreen(<Page />, {
      dashboards: [],
      summary: { total: 3 },
    });
    expect(screen.getByText(/Nothing matches/)).toBeVisible();
    world.summary = {};
    await pass(61_000);
    expect(screen.getByText('No dashboards yet')).toBeVisible();
  });

  it("never shows one filter's rows under another that failed", async () => {
    const { api, user } = await renderScreen(<Page />);
    api.listDashboards.mockRejectedValue(new TypeError('Failed to fetch'));
    await user.click(screen.getByRole('button', { name: 'Mine' }));
    expect(await screen.findByRole('alert')).toHaveTextContent('Cannot reach');
    expect(screen.queryByRole('grid')).toBeNull();
  });
});
