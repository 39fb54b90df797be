import { screen, within } from '@testing-library/react';
import {
  aFailingDashboard,
  aRun,
  anActiveRun,
} from '../../__testUtils__/fixtures';
import { currentSearch, renderScreen } from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

const search = '?tab=history';
const { failure } = aFailingDashboard();
const row = number => screen.getByText(`#${number}`).closest('tr');

describe('the History tab', () => {
  it('gives the measures and markers of each run', async () => {
    const runs = [
      anActiveRun({ number: 3, status: 'running', stage: 'connecting' }),
      aRun({
        number: 2,
        noChange: true,
        attempt: 2,
        warnings: ['It is empty'],
      }),
      aRun({ number: 1, hasSnapshot: false, noChange: null, rowDelta: 77 }),
    ];
    const { api } = await renderScreen(<Page />, { search, runs });

    expect(api.listRuns).toHaveBeenCalledWith({ limit: 100 });
    expect(row(3)).toHaveTextContent(/Connecting.*Cancel/);
    expect(row(2)).toHaveTextContent(
      /Succeeded.*1 warning.*No change · 2 attempts.*Scheduled.*5s.*1,200.*300\/s.*34.5kB.*View/,
    );
    expect(row(1)).not.toHaveTextContent(/No change|attempt|View|\+77/);
  });

  it('opens what a run has cost', async () => {
    const cost = { bytesScanned: 1_200_000_000, computeMs: 4200 };
    const runs = [aRun({ number: 2, cost }), aRun({ number: 1 })];
    const { user } = await renderScreen(<Page />, { search, runs });
    await user.click(screen.getByRole('button', { name: 'Cost' }));
    expect(
      screen.getByText('Cost: 1.2GB scanned, 4.2s of compute'),
    ).toBeInTheDocument();
  });

  it.each([
    ['Succeeded', ['succeeded']],
    ['Failed', ['failed', 'cancelled']],
    ['Running', ['running', 'queued']],
  ])('filters by %s', async (name, status) => {
    const { api, user } = await renderScreen(<Page />, { search });
    await user.click(screen.getByRole('radio', { name }));
    expect(api.listRuns).toHaveBeenLastCalledWith({ status, limit: 100 });
    expect(currentSearch()).toBe(`${search}&status=${name.toLowerCase()}`);
  });

  it('opens a failed row to its reason and remedy', async () => {
    const runs = [aRun({ status: 'failed', failure, hasSnapshot: false })];
    const { user } = await renderScreen(<Page />, { search, runs });
    expect(screen.queryByText(failure.reason)).toBeNull();
    await user.click(screen.getByRole('button', { name: 'Why?' }));
    expect(screen.getByText(failure.reason)).toBeVisible();
    expect(screen.getByText(/Update the query/)).toBeVisible();
  });

  it('narrows to one dashboard, with its record and row changes', async () => {
    const special = {
      32: 'running',
      31: 'failed',
      30: 'cancelled',
      1: 'failed',
    };
    const runs = Array.from({ length: 32 }, (_, index) => 32 - index).map(
      number =>
        aRun({ number, status: special[number] ?? 'succeeded', rowDelta: 12 }),
    );
    const { user } = await renderScreen(<Page />, { search, runs });
    await user.click(within(row(32)).getByText('Revenue'));

    const ratio = await screen.findByText('27 of the last 28 runs succeeded');
    const record = ratio.closest('[role=region]');
    expect(record).toHaveTextContent('Updated 7m ago');
    const dots = within(record).getAllByRole('img');
    expect(dots).toHaveLength(10);
    expect(dots[0]).toHaveAccessibleName('#23: Succeeded');
    expect(dots[9]).toHaveAccessibleName('#32: Running');
    expect(row(29)).toHaveTextContent('+12');
  });

  it('marks a run that was let past its blocking checks', async () => {
    const runs = [aRun({ waived: true, startedBy: 'user:default/guest' })];
    await renderScreen(<Page />, { search, runs });
    expect(row(1)).toHaveTextContent('Blocking checks waived by guest');
  });

  it('says when there are no runs', async () => {
    await renderScreen(<Page />, { search, runs: [] });
    expect(screen.getByText('No runs to show.')).toBeVisible();
  });
});
