import { screen, within } from '@testing-library/react';
import { refusal } from '../../__testUtils__/fakeApi';
import {
  aCheck,
  aDashboard,
  anOutsideRun,
  at,
} from '../../__testUtils__/fixtures';
import {
  greenThings,
  pass,
  renderScreen,
} from '../../__testUtils__/renderScreen';
import { HOUR, MINUTE } from '../../format/time';
import { HomeWidget } from '../HomeWidget';
import { Page } from '../Page';

const REF = 'resource:default/revenue';
const VIEWER = { readData: true, run: false, manage: false };

const outside = (overrides = {}) =>
  aDashboard({
    kind: 'watched',
    source: 'airflow',
    served: null,
    ...overrides,
  });
const open = (overrides = {}, section = 'checks', options = {}) =>
  renderScreen(<Page />, {
    search: `?dashboard=${REF}&section=${section}`,
    dashboards: [outside(overrides)],
    datasets: [],
    answers: { listKeys: { items: [], pageInfo: {} } },
    ...options,
  });
const button = name => screen.queryByRole('button', { name });
const panel = () => screen.getByRole('region', { name: 'Latest run' });

describe('a dashboard that refreshes elsewhere', () => {
  it('offers no data, query or proposals, even from an old link', async () => {
    const { api } = await open({}, 'data');
    expect(screen.getAllByRole('tab').map(tab => tab.textContent)).toEqual([
      'Checks',
      'Lineage',
      'Diagnosis',
      'History',
      'Incidents',
      'Settings',
    ]);
    expect(screen.getByText('No checks yet')).toBeVisible();
    expect(api.proposeChecks).not.toHaveBeenCalled();
  });

  it('shows its target, the rows reported and the checks of its tool', async () => {
    await open(
      { lastRun: anOutsideRun({ status: 'succeeded', rows: 42 }) },
      'checks',
      {
        detail: { target: { models: ['orders', 'customers'] } },
        checks: { items: [aCheck({ kind: 'reported' })] },
      },
    );
    expect(document.body).toHaveTextContent(
      /Rows42.*Targetmodels: orders, customers.*Reported by its tool/,
    );
  });

  it.each([
    [['reported', 'maxAge'], false],
    [['reported', 'rows'], true],
  ])('offers to run checks of kinds %j: %s', async (kinds, isOffered) => {
    await open({}, 'checks', {
      checks: { items: kinds.map(kind => aCheck({ kind, name: kind })) },
    });
    expect(Boolean(button('Run checks now'))).toBe(isOffered);
  });

  describe('with a failed model and a failed test', () => {
    const openFailing = (overrides = {}) =>
      open({ verdict: 'failing', ...overrides }, 'checks', {
        checks: {
          items: [
            aCheck({ name: 'dbt: totals', kind: 'reported', state: 'failed' }),
            aCheck({ name: 'own', kind: 'rows', state: 'failed' }),
          ],
        },
        answers: {
          listTroubledParts: {
            items: ['orders', 'users'].map(name => ({
              id: `model.${name}`,
              name,
              state: 'failed',
            })),
            pageInfo: {},
          },
        },
      });

    it('lets its owner dismiss some, with a reason', async () => {
      const { api, user } = await openFailing();
      await user.click(button('Dismiss failures')!);
      await user.click(screen.getByRole('checkbox', { name: 'users: failed' }));
      await user.click(button('Dismiss these')!);
      expect(screen.getByText(/Give a reason/)).toBeVisible();
      expect(api.dismiss).not.toHaveBeenCalled();

      await user.type(screen.getByLabelText('Reason'), 'Retired');
      await user.click(button('Dismiss these')!);
      expect(api.dismiss).toHaveBeenCalledWith(REF, {
        parts: ['model.orders'],
        checks: ['dbt: totals'],
        reason: 'Retired',
      });
    });

    it('does not call a good last run failed', async () => {
      await openFailing({
        failure: { class: 'external', reason: '"orders" failed.' },
        lastRun: anOutsideRun({ status: 'succeeded' }),
      });
      expect(document.body).toHaveTextContent(
        'An earlier failure is not fixed',
      );
      expect(document.body).not.toHaveTextContent('Last run failed');
    });

    it('lets no operator dismiss them', async () => {
      await openFailing({ can: { ...VIEWER, run: true } });
      expect(button('Dismiss failures')).toBeNull();
    });
  });

  it('is counted, and never green, while its verdict is unknown', async () => {
    await renderScreen(<HomeWidget />, {
      dashboards: [outside({ verdict: 'unknown', needsAttention: true })],
    });
    expect(screen.getByRole('link', { name: '1 Unknown' })).toHaveAttribute(
      'href',
      '/data-refresh?verdict=unknown&needsAttention=true',
    );
    expect(screen.getByText('Its tool cannot be reached')).toBeVisible();
    expect(greenThings()).toEqual([]);
  });

  it('promises no retry, and blames no backend for a lost run', async () => {
    await open({
      verdict: 'failing',
      nextRunAt: null,
      failure: { class: 'lost', reason: 'It fell silent.' },
    });
    expect(document.body).toHaveTextContent('never reported the end');
    expect(document.body).not.toHaveTextContent(/Retry|restarting/);
  });
});

describe('a run in another tool', () => {
  it('shows no stage, count or time that was not reported', async () => {
    const { world } = await open({ activeRun: anOutsideRun() });
    expect(panel()).toHaveTextContent(/In its toolCancelRunning in its tool.$/);

    const lastRun = anOutsideRun({ status: 'succeeded', finishedAt: at(0) });
    world.dashboards = [outside({ lastRun })];
    await pass(7000);
    expect(panel()).toHaveTextContent(/Finished.$/);
  });

  it('shows the reported stage alone, and takes no silence for a stall', async () => {
    await open({
      activeRun: anOutsideRun({
        stage: 'reading',
        stages: [{ stage: 'reading', startedAt: null }],
        rows: 10,
        samples: [{ at: at(-5 * MINUTE), rows: 10 }],
        streams: [
          {
            name: 'orders',
            state: 'rate_limited',
            rows: null,
            startedAt: null,
            finishedAt: null,
          },
        ],
      }),
    });
    expect(within(panel()).getByRole('listitem')).toHaveTextContent(
      /^ReadingIn progress$/,
    );
    expect(panel()).toHaveTextContent('ordersRate limited––');
    expect(panel()).not.toHaveTextContent(/rate\d|Nothing has arrived/);
  });

  it('is charted with no duration unless its start and end are known', async () => {
    const runs = [
      anOutsideRun({ number: 1, status: 'succeeded', finishedAt: at(0) }),
      anOutsideRun({
        status: 'failed',
        startedAt: at(-24 * HOUR),
        finishedAt: at(0),
        failure: { class: 'lost', reason: 'It fell silent.' },
      }),
    ];
    await open({}, 'history', { runs });
    expect(
      screen.getByText('None of these runs has a known duration.'),
    ).toBeVisible();
  });
});

describe('a pushed dashboard', () => {
  it('cannot be run, and leads to a key until a report arrives', async () => {
    const { user } = await open({ kind: 'pushed' });
    expect(button(/Run now|Check status/)).toBeNull();
    await user.click(screen.getByRole('link', { name: 'Make a key' }));
    expect(screen.getAllByText(/^New /).map(one => one.textContent)).toEqual([
      'New ping key',
      'New report key',
      'New status page',
      'New badge',
    ]);
  });

  it('cannot be cancelled, in the panel or in History', async () => {
    const activeRun = anOutsideRun({ kind: 'pushed' });
    await open({ kind: 'pushed', activeRun }, 'history', { runs: [activeRun] });
    expect(button(/Cancel/)).toBeNull();
    expect(screen.queryByText('No report has arrived yet')).toBeNull();
  });

  it.each([
    ['ping', 'curl -fsS -m 10 --retry 3 https://example.com/to'],
    [
      'report',
      `-d '{"id":"1","status":"succeeded"}' -H 'Authorization: Bearer secret' 'https://example.com/to'`,
    ],
  ])('gives a command with a new %s key', async (purpose, command) => {
    const { api, user } = await open({ kind: 'pushed' }, 'settings');
    api.createKey.mockResolvedValue({
      purpose,
      key: 'secret',
      url: 'https://example.com/to',
    });
    await user.click(screen.getByText(`New ${purpose} key`));
    expect(api.createKey).toHaveBeenCalledWith(REF, { purpose });
    expect(await screen.findByRole('dialog')).toHaveTextContent(command);
  });

  it('has a source with no connection to test', async () => {
    const aSource = (name, kind) => ({
      name,
      kind,
      type: name,
      dashboards: 1,
      failing: 0,
      lastOutcome: null,
    });
    const none = { items: [], pageInfo: {} };
    await renderScreen(<Page />, {
      search: '?tab=sources',
      summary: { admin: true },
      answers: {
        listSources: {
          ...none,
          items: [aSource('push', 'pushed'), aSource('airflow', 'watched')],
        },
        listRunners: none,
        listPlans: none,
      },
    });
    expect(button(/^Test/)).toHaveAccessibleName(
      'Test the connection to airflow',
    );
  });
});

describe('a watched dashboard', () => {
  it('has keys only for readers', async () => {
    await open({}, 'settings');
    expect(screen.getAllByText(/^New /).map(one => one.textContent)).toEqual([
      'New status page',
      'New badge',
    ]);
  });

  it('tells what Check status found, or why it was refused', async () => {
    const { api, user, toast } = await open();
    const message = 'airflow did not answer.';
    api.checkStatus.mockResolvedValueOnce({
      answered: false,
      message,
      run: null,
    });
    await user.click(button('Check status')!);
    expect(api.checkStatus).toHaveBeenCalledWith(REF);
    expect(toast).toHaveBeenLastCalledWith(
      expect.objectContaining({ status: 'warning', title: message }),
    );

    api.checkStatus.mockRejectedValueOnce(await refusal(403, 'Not allowed'));
    await user.click(button('Check status')!);
    expect(toast).toHaveBeenLastCalledWith(
      expect.objectContaining({ title: 'The status was not checked' }),
    );
  });

  it.each([
    [13, {}, true],
    [11, {}, false],
    [13, { can: VIEWER }, false],
    [13, { kind: 'pushed' }, false],
  ])(
    'hints at Check status after %d hours, given %j: %s',
    async (hours, overrides, hints) => {
      await open({
        activeRun: anOutsideRun({ queuedAt: at(-hours * HOUR) }),
        ...overrides,
      });
      expect(Boolean(screen.queryByText(/Use Check status/))).toBe(hints);
    },
  );
});
