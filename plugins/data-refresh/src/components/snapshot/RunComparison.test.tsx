import { screen } from '@testing-library/react';
import { aRun } from '../../__testUtils__/fixtures';
import { renderScreen } from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

const ref = 'resource:default/revenue';
const shared = [
  { name: 'month', type: 'VARCHAR' },
  { name: 'arr', type: 'INTEGER' },
];
const none = { total: 0, rows: [] };
const columns = { added: [], removed: [], retyped: [], shared };

function renderComparison(
  differences,
  newer = aRun({ number: 2 }),
  datasets = [{ name: 'main', change: 'changed' }],
) {
  const compare = {
    columns,
    key: ['month'],
    added: none,
    removed: none,
    changed: none,
    ...differences,
  };
  return renderScreen(<Page />, {
    search: `?dashboard=${ref}&section=data&run=run-1&against=run-2`,
    runs: [newer, aRun()],
    answers: { compare, compareRuns: { datasets } },
  });
}

describe('comparing two runs', () => {
  it('reads from the older to the newer, and marks only what changed', async () => {
    const rows = [
      { before: { month: 'May', arr: null }, after: { month: 'May', arr: 7 } },
    ];
    const { api } = await renderComparison({ changed: { total: 1, rows } });
    expect(await screen.findByRole('deletion')).toHaveTextContent('NULL');
    expect(screen.getByRole('insertion')).toHaveTextContent('7');
    expect(api.compare).toHaveBeenCalledWith(ref, 'main', {
      from: 'run-1',
      to: 'run-2',
      limit: 100,
      offset: 0,
    });
  });

  it('says when there is no key, and pages and downloads all the rows', async () => {
    const added = { total: 1500, rows: [{ month: 'May', arr: 7 }] };
    const { api, user } = await renderComparison({
      key: null,
      changed: null,
      added,
    });
    expect(await screen.findByText(/add a grain check/)).toBeVisible();
    expect(
      await screen.findByRole('region', { name: '1,500 rows added' }),
    ).toHaveTextContent('May');
    await user.click(screen.getByLabelText('Next table page'));
    expect(screen.getByText('101–200 of 1,500')).toBeVisible();
    const runs = { from: 'run-1', to: 'run-2' };
    expect(api.compare).toHaveBeenLastCalledWith(ref, 'main', {
      ...runs,
      limit: 100,
      offset: 100,
    });

    URL.createObjectURL = () => 'blob:differences';
    const click = jest
      .spyOn(HTMLAnchorElement.prototype, 'click')
      .mockImplementation();
    await user.click(screen.getByText('Download differences'));
    await user.click(screen.getByText('Exact CSV'));
    expect(api.downloadComparison).toHaveBeenCalledWith(ref, 'main', {
      ...runs,
      exact: true,
    });
    click.mockRestore();
  });

  it('shows the place where a long text changed', async () => {
    const row = letter => ({
      month: `${'x'.repeat(659)}${letter}${'x'.repeat(500)}`,
      arr: 1,
    });
    const rows = [{ before: row('A'), after: row('B') }];
    await renderComparison({ changed: { total: 1, rows } });
    expect(await screen.findByRole('deletion')).toHaveTextContent(
      /^…x{30}Ax+…/,
    );
    expect(screen.getByRole('insertion')).toHaveTextContent(/^…x{30}Bx+…/);
  });

  it('opens on a dataset that differs, and leads to the others that do', async () => {
    const { api, user } = await renderComparison({}, undefined, [
      { name: 'main', change: 'same' },
      { name: 'regions', change: 'changed' },
      { name: 'extra', change: 'added' },
    ]);
    await user.click(await screen.findByRole('button', { name: 'extra' }));
    expect(
      await screen.findByText('Only run #2 has this dataset.'),
    ).toBeVisible();
    expect(api.compare.mock.calls.map(([, dataset]) => dataset)).toEqual([
      'regions',
      'extra',
    ]);
  });

  it('does not call runs the same when only a type differs', async () => {
    const retyped = [{ name: 'arr', from: 'INTEGER', to: 'DOUBLE' }];
    await renderComparison({ columns: { ...columns, retyped } });
    expect(await screen.findByText('arr (INTEGER → DOUBLE)')).toBeVisible();
    expect(screen.queryByText(/same columns and rows/)).toBeNull();
  });

  it('says when nothing differs', async () => {
    await renderComparison({});
    expect(await screen.findByText(/same columns and rows/)).toBeVisible();
  });

  it('does not compare with a snapshot that is gone', async () => {
    const { api } = await renderComparison(
      {},
      aRun({ number: 2, hasSnapshot: false }),
    );
    expect(screen.getByText(/no longer kept/)).toBeVisible();
    expect(api.compare).not.toHaveBeenCalled();
  });
});
