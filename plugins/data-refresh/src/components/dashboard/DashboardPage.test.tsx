import { screen, within } from '@testing-library/react';
import {
  aDashboard,
  aFailingDashboard,
  aLineage,
  anAgedUpstream,
} from '../../__testUtils__/fixtures';
import {
  currentSearch,
  pass,
  renderScreen,
} from '../../__testUtils__/renderScreen';
import { changeView, pageOf } from '../../view/view';
import { Page } from '../Page';

const open = dashboard =>
  renderScreen(<Page />, {
    search: `?dashboard=${dashboard.entityRef}`,
    dashboards: [dashboard],
  });

describe("a dashboard's page", () => {
  it('opens from the band with a remedy, and leads back to the same filters', async () => {
    const { user } = await renderScreen(<Page />, {
      search: '?mine=true',
      dashboards: [aFailingDashboard()],
    });
    await user.click(screen.getAllByRole('link', { name: 'Churn' })[0]);

    expect(await screen.findByRole('heading', { name: 'Churn' })).toHaveFocus();
    expect(screen.getByText(/dataset main names is gone/)).toBeVisible();
    expect(screen.getByText(/Update the query/)).toBeVisible();
    expect(screen.getByText(/"tier" does not exist/)).not.toBeVisible();
    await user.click(screen.getByText('Show details'));
    expect(screen.getByText(/"tier" does not exist/)).toBeVisible();

    await user.click(screen.getByRole('link', { name: 'All dashboards' }));
    expect(currentSearch()).toBe('?mine=true');
  });

  it('lists each problem of an invalid definition with its key path', async () => {
    const problems = [
      { path: 'spec.refresh.scheduel', message: 'Did you mean "schedule"?' },
      { path: 'spec.refresh.source', message: 'No such source' },
    ];
    await open(aDashboard({ verdict: 'invalid', schedule: null, problems }));
    expect(
      screen.getAllByRole('listitem').map(item => item.textContent),
    ).toEqual(problems.map(({ path, message }) => path + message));
  });

  it('explains a healthy dashboard too, and keeps its section in the URL', async () => {
    const { user } = await open(aDashboard());
    expect(document.body).toHaveTextContent(
      /succeeded on time.*Goes stale\s*in 2h/,
    );
    await user.click(screen.getByRole('tab', { name: 'Query' }));
    expect(currentSearch()).toContain('section=query');
    expect(screen.getByRole('tabpanel')).toHaveTextContent(
      /Version 1, on warehouse.*select month, arr.*Keys: month/,
    );
  });

  it('names the causes upstream, and how far the trouble reaches', async () => {
    const upstream = {
      causes: [anAgedUpstream()],
      otherCauses: 2,
      gone: [],
      readWhileBroken: false,
    };
    await open(
      aFailingDashboard({
        upstream,
        affects: 5,
        affected: ['Board', 'Sales', 'Tax'].map(title => ({
          title,
          entityRef: `resource:default/${title}`,
        })),
      }),
    );
    const causes = screen.getByRole('group', { name: 'Trouble upstream' });
    expect(causes).toHaveTextContent(
      /Rates.*Paused.*Stale.*Data from 9h ago.*2 more upstream/,
    );
    expect(within(causes).getByRole('link')).toHaveAttribute(
      'href',
      '/data-refresh?dashboard=resource%3Adefault%2Frates',
    );
    expect(screen.getByText(/affects 5 dashboards/)).toHaveTextContent(
      'Board, Sales, Tax, 2 more',
    );
    expect(screen.getByText('2 more')).toHaveAttribute(
      'href',
      expect.stringContaining('section=lineage'),
    );
  });

  it('names an upstream that is gone, and what the catalog lacks', async () => {
    const upstream = {
      causes: [],
      otherCauses: 0,
      gone: ['resource:default/rates'],
      readWhileBroken: false,
    };
    const warning =
      'It depends on resource:default/typo, which is not in the catalog.';
    await open(aDashboard({ upstream, catalogWarnings: [warning] }));
    const causes = screen.getByRole('group', { name: 'Trouble upstream' });
    expect(causes).toHaveTextContent(
      'resource:default/rates is no longer monitored',
    );
    expect(causes).not.toHaveTextContent('permission to see');
    expect(screen.getByText(warning)).toBeVisible();
  });

  it('gives the reason and renew link of a lapsed plan, and no Run now', async () => {
    const reason = 'The plan trial has expired.';
    const renewUrl = 'https://billing.example.com/trial';
    const lapse = {
      plan: 'trial',
      cause: 'expired',
      reason,
      renewUrl,
    } as const;
    await open(aDashboard({ verdict: 'plan_lapsed', reason, lapse }));
    expect(screen.getByText(reason)).toBeVisible();
    expect(screen.getByRole('link', { name: 'Renew' })).toHaveAttribute(
      'href',
      renewUrl,
    );
    expect(screen.queryByText('Run now')).toBeNull();
  });

  it('keeps what all good runs moved, and where it landed, for History', async () => {
    const served = { ...aDashboard().served!, runner: 'eu-gateway' };
    const { user } = await open(aDashboard({ served, schedule: 'manual' }));
    expect(document.body).toHaveTextContent('Only when run by hand');
    expect(document.body).not.toHaveTextContent(/Moved by|lands in|Runner/);
    await user.click(screen.getByRole('tab', { name: 'History' }));
    expect(screen.getByRole('tabpanel')).toHaveTextContent(
      /1,200 rows, 34.5kB.*portal's databaseRunnereu-gateway/,
    );
  });

  it('is not found under a name that nothing has', async () => {
    await renderScreen(<Page />, { search: '?dashboard=nope' });
    expect(screen.getByRole('alert')).toHaveTextContent(/^Not found/);
  });

  it.each(['?cursor=50', '?tab=history&status=failed&cursor=9&cursor=4'])(
    'leads back to the place in the list, %s',
    async search => {
      const opened = changeView(
        new URLSearchParams(search),
        pageOf('resource:default/board-50'),
      );
      const { user } = await renderScreen(<Page />, {
        search: `?${opened}`,
        dashboards: [aDashboard({ name: 'board-50' })],
      });
      await user.click(screen.getByRole('tab', { name: 'Query' }));
      expect(new URLSearchParams(currentSearch()).has('cursor')).toBe(false);
      expect(
        screen.getByRole('link', { name: 'All dashboards' }),
      ).toHaveAttribute('href', `/data-refresh${search}`);
    },
  );

  it('of a live dashboard speaks of its tables, and of no runs', async () => {
    const live = aDashboard({
      kind: 'pushed',
      deadline: 'upstream',
      schedule: 'manual',
      project: 'bi',
      tags: ['gold'],
      served: null,
      staleAt: null,
      nextRunAt: null,
    });
    await renderScreen(<Page />, {
      search: `?dashboard=${live.entityRef}`,
      dashboards: [live],
      answers: { getLineage: aLineage('revenue', []) },
    });
    expect(document.body).toHaveTextContent(
      /Follows its upstream data · Data from 7m ago.*ProjectbiTagsgold/,
    );
    expect(document.body).not.toHaveTextContent(
      /No report|successful run|Next run|Last refresh|Run now/,
    );
    expect(screen.getAllByRole('tab').map(tab => tab.textContent)).toEqual([
      'Lineage',
      'Diagnosis',
      'Incidents',
      'Settings',
    ]);
    expect(await screen.findByText(/Nothing is known upstream/)).toBeVisible();
  });

  it('of a discovered table asks for artifacts, and not for a key', async () => {
    await open(aDashboard({ kind: 'pushed', type: 'table', project: 'shop' }));
    expect(screen.getByText(/artifacts to the project shop/)).toBeVisible();
    expect(screen.queryByText('Make a key')).toBeNull();
  });

  it('drops the verdict of a dashboard that has been removed', async () => {
    const { world } = await open(aDashboard());
    world.dashboards = [aDashboard({ name: 'other' })];
    await pass(61_000);
    expect(screen.getByRole('alert')).toHaveTextContent('Not found');
    expect(screen.queryByText('Up to date')).toBeNull();
  });
});
