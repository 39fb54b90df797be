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

function renderComparison(differences, newer = aRun({ number: 2 })) {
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
    answers: { compare },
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
    });
  });

  it('says when there is no key, and when it shows only some rows', async () => {
    const added = { total: 1500, rows: [{ month: 'May', arr: 7 }] };
    await renderComparison({ key: null, changed: null, added });
    expect(await screen.findByText(/No grain check gives a key/)).toBeVisible();
    expect(
      screen.getByRole('region', { name: '1,500 rows added' }),
    ).toHaveTextContent('May');
    expect(screen.getByText('The first 1')).toBeVisible();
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
