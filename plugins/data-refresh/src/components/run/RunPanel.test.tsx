import { screen, within } from '@testing-library/react';
import {
  aDashboard,
  aRun,
  anActiveRun,
  at,
} from '../../__testUtils__/fixtures';
import { pass, renderScreen } from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

const aStream = (name, state) => ({
  name,
  state,
  rows: null,
  startedAt: null,
  finishedAt: null,
});

const aReadingRun = (overrides = {}) =>
  anActiveRun({
    status: 'running',
    stage: 'reading',
    startedAt: at(-22_000),
    stages: [
      { stage: 'queued', startedAt: at(-25_000) },
      { stage: 'connecting', startedAt: at(-22_000) },
      { stage: 'reading', startedAt: at(-20_000) },
    ],
    rows: 6000,
    samples: [
      { at: at(-10_000), rows: 1000 },
      { at: at(0), rows: 6000 },
    ],
    streams: [aStream('customers', 'succeeded'), aStream('orders', 'running')],
    ...overrides,
  });

const open = activeRun =>
  renderScreen(<Page />, {
    search: '?dashboard=resource:default/revenue',
    dashboards: [aDashboard({ activeRun, lastRun: aRun() })],
  });
const panel = () => screen.queryByRole('region', { name: 'Latest run' });

describe('the run panel', () => {
  it('times the stages that it knows of, and counts the current one', async () => {
    await open(aReadingRun());
    await pass(2000);
    const stages = within(panel()!).getAllByRole('listitem');
    expect(stages.map(stage => stage.textContent)).toEqual([
      'QueuedDone3s',
      'LaunchingDone',
      'ConnectingDone2s',
      'ReadingIn progress22s',
      '5CheckingNot reached',
      '6PublishingNot reached',
    ]);
    expect(stages[3]).toHaveAttribute('aria-current', 'step');
  });

  it('tells the stream, the attempt, the count and both rates', async () => {
    await open(aReadingRun({ attempt: 2, counting: 'read' }));
    expect(panel()).toHaveTextContent(
      /Attempt 2.*Reading orders from warehouse. 1 of 2 streams done.Rows read6,000Current rate500\/sAverage rate300\/s/,
    );
  });

  it('gives only the average before two changes, and then tells of a stall', async () => {
    await open(aReadingRun({ samples: [{ at: at(-20_000), rows: 6000 }] }));
    expect(panel()).toHaveTextContent('Rows landed6,000Average rate300/s');
    await pass(76_000);
    expect(panel()).toHaveTextContent(
      /Current rate0\/s.*Nothing has arrived for 1m 3\ds/,
    );
  });

  it('says what a queued run waits for', async () => {
    await open(anActiveRun({ waitingFor: 'gateway' }));
    expect(within(panel()!).getByRole('status')).toHaveTextContent(/gateway/);
  });

  it('folds more than 15 streams, but never the active or failed', async () => {
    const states = { 17: 'failed', 18: 'running' };
    const streams = Array.from({ length: 20 }, (_, n) =>
      aStream(`s${n}`, states[n] ?? 'succeeded'),
    );
    const { user } = await open(aReadingRun({ streams }));
    const names = () =>
      screen.getAllByRole('rowheader').map(cell => cell.textContent);
    expect(names()).toEqual(['s0', 's1', 's2', 's3', 's4', 's17', 's18']);
    await user.click(screen.getByText('Show all 20 streams'));
    expect(names()).toHaveLength(20);
  });

  it('keeps the outcome until dismissed, and never an outdated success', async () => {
    const { world, user } = await open(aReadingRun());
    world.dashboards = [aDashboard({ lastRun: aRun({ number: 2 }) })];
    await pass(7000);
    expect(panel()).toHaveTextContent('Refreshed 1,200 rows in 5s.');

    const failure = { class: 'query_error', reason: 'The query was refused.' };
    const lastRun = aRun({
      number: 3,
      status: 'failed',
      stage: 'reading',
      failure,
    });
    world.dashboards = [aDashboard({ lastRun })];
    await pass(61_000);
    expect(panel()).toHaveTextContent(
      'Failed in the Reading stage, after 5s.The query was refused.',
    );
    await user.click(screen.getByText('Dismiss'));
    expect(panel()).toBeNull();
  });

  it('shows a run by hand that was over between two polls', async () => {
    const { world } = await open(null);
    expect(panel()).toBeNull();
    const lastRun = aRun({ number: 2, trigger: 'on_demand' });
    world.dashboards = [aDashboard({ lastRun })];
    await pass(61_000);
    expect(panel()).toHaveTextContent('Run #2 of RevenueSucceeded');
  });
});
