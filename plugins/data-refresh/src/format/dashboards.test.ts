import {
  NOW,
  aBlockedDashboard,
  aDashboard,
  aFailingDashboard,
  anActiveRun,
  anAgedUpstream,
  at,
} from '../__testUtils__/fixtures';
import { t } from '../__testUtils__/translate';
import { describeActivity, describeTrouble, nextRunOf } from './dashboards';
import { MINUTE } from './time';

describe('describeActivity', () => {
  it.each([
    [undefined, aDashboard()],
    ['Refresh queued', aDashboard({ activeRun: anActiveRun() })],
    [
      'Refreshing now',
      aFailingDashboard({ activeRun: anActiveRun({ status: 'running' }) }),
    ],
    ['Last run failed', aFailingDashboard()],
    ['Last run failed', aFailingDashboard({ consecutiveFailures: 0 })],
    ['Not refreshing', aDashboard({ state: 'paused', verdict: 'paused' })],
    ['Cannot run', aDashboard({ verdict: 'invalid' })],
  ])('says %s', (words, dashboard) => {
    expect(describeActivity(dashboard, t)).toBe(words);
  });
});

describe('describeTrouble', () => {
  const failed = (...names) =>
    aDashboard({
      verdict: 'check_failed',
      checks: { ...aDashboard().checks, failed: names },
    });
  const below = (verdict, ...causes) =>
    aDashboard({
      verdict,
      upstream: { causes, otherCauses: 0, gone: [], readWhileBroken: false },
    });

  it.each([
    ['A check blocked publishing', aBlockedDashboard()],
    ['Check "grain" failed', failed('grain')],
    ['Check "grain" and 2 more failed', failed('grain', 'volume', 'rows')],
    [
      'Depends on Rates, which is paused and in trouble',
      below(
        'upstream_problem',
        anAgedUpstream({ state: 'active', title: 'Orders' }),
        anAgedUpstream(),
      ),
    ],
    [
      'Depends on Rates, which is archived and in trouble',
      below('awaiting_first_run', anAgedUpstream({ state: 'archived' })),
    ],
    ['Something upstream is in trouble', below('upstream_problem')],
    ['Data is older than expected', below('stale', anAgedUpstream())],
    ['Last refresh failed', aFailingDashboard()],
    ['Failed 4 times in a row', aFailingDashboard({ consecutiveFailures: 4 })],
    ['Data is older than expected', aDashboard({ verdict: 'stale' })],
    ['Invalid definition', aDashboard({ verdict: 'invalid' })],
  ])('says %s', (words, dashboard) => {
    expect(describeTrouble(dashboard, t)).toBe(words);
  });
});

describe('nextRunOf', () => {
  const late = at(-25 * MINUTE);

  it.each([
    ['slot', aDashboard()],
    ['shortly', aDashboard({ nextRunAt: at(20_000) })],
    ['overdue', aDashboard({ nextRunAt: late })],
    ['shortly', aDashboard({ nextRunAt: late, activeRun: anActiveRun() })],
    ['none', aDashboard({ nextRunAt: null })],
    ['retry', aFailingDashboard()],
    ['expected', aFailingDashboard({ kind: 'pushed', nextRunIsRetry: false })],
    ['retryShortly', aFailingDashboard({ nextRunAt: at(20_000) })],
    ['retryShortly', aFailingDashboard({ nextRunAt: null })],
    [
      'retryShortly',
      aFailingDashboard({ nextRunAt: null, schedule: 'manual' }),
    ],
    ['none', aFailingDashboard({ nextRunAt: null, nextRunIsRetry: false })],
  ])('case %# is %s', (kind, dashboard) => {
    expect(nextRunOf(dashboard, NOW).kind).toBe(kind);
  });
});
