import { screen, within } from '@testing-library/react';
import { aDashboard, aRun } from '../../__testUtils__/fixtures';
import {
  currentSearch,
  pass,
  renderScreen,
} from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

const ref = 'resource:default/revenue';
const search = `?dashboard=${ref}&section=data`;
const { served } = aDashboard();

describe('a snapshot', () => {
  it('shows column types and exact values', async () => {
    const row = {
      id: '9223372036854775805',
      amount: '12345678901234567.890',
      ratio: 0.1 + 0.2,
      zero: -0,
      note: '<img src=x>  two',
      flag: false,
      tags: ['a', null],
    };
    const columns = Object.keys(row).map(name => ({ name, type: 'BIGINT' }));
    await renderScreen(<Page />, { search, data: { columns, rows: [row] } });

    expect(screen.getAllByRole('columnheader')[0]).toHaveTextContent('BIGINT');
    expect(screen.getAllByRole('cell').map(cell => cell.textContent)).toEqual([
      '9223372036854775805',
      '12345678901234567.890',
      '0.30000000000000004',
      '-0',
      '<img src=x>  two',
      'false',
      '["a",null]',
    ]);
  });

  it('tells NULL, empty text and the text "NULL" apart', async () => {
    const columns = [{ name: 'note', type: 'VARCHAR' }];
    const rows = [{ note: null }, { note: '' }, { note: 'NULL' }];
    await renderScreen(<Page />, { search, data: { columns, rows } });
    const marks = screen
      .getAllByRole('cell')
      .map(cell => within(cell).queryByRole('emphasis')?.textContent);
    expect(marks).toEqual(['NULL', 'empty text', undefined]);
  });

  it('pages within one run, and starts over in another dataset', async () => {
    const [stream] = aRun().streams;
    const { api, user } = await renderScreen(<Page />, {
      search,
      runs: [aRun({ streams: [stream, { ...stream, name: 'regions' }] })],
      data: {
        columns: [{ name: 'n', type: 'INTEGER' }],
        rows: Array.from({ length: 102 }, (_, n) => ({ n })),
      },
    });
    await user.click(screen.getByLabelText('Next table page'));
    expect(await screen.findByText('101')).toBeVisible();
    expect(screen.getByText('101–102 of 102')).toBeVisible();

    await user.click(screen.getByRole('button', { name: /Dataset/ }));
    await user.click(screen.getByRole('option', { name: 'regions' }));
    expect(api.getRows).toHaveBeenLastCalledWith(ref, 'regions', {
      run: 'run-1',
      limit: 100,
      offset: 0,
    });
  });

  it('opens on the page in the URL, and goes straight to another', async () => {
    const rows = Array.from({ length: 450 }, (_, n) => ({ n }));
    const { user } = await renderScreen(<Page />, {
      search: `${search}&page=3`,
      data: { columns: [{ name: 'n', type: 'INTEGER' }], rows },
    });
    expect(screen.getByText('201–300 of 450')).toBeVisible();
    await user.tripleClick(screen.getByLabelText('Page'));
    await user.keyboard('99{Enter}');
    expect(await screen.findByText('401–450 of 450')).toBeVisible();
    expect(currentSearch()).toContain('run=run-1&page=5');
  });

  it('leads back from a page past the end', async () => {
    const { user } = await renderScreen(<Page />, {
      search: `${search}&page=9`,
    });
    await user.click(screen.getByRole('button', { name: /first page/ }));
    expect(await screen.findByText('1–1 of 1')).toBeVisible();
  });

  it('offers the runs that are kept, and no others', async () => {
    const { user } = await renderScreen(<Page />, {
      search,
      runs: [
        aRun({ number: 3 }),
        aRun({ number: 2, hasSnapshot: false }),
        aRun(),
      ],
    });
    await user.click(screen.getByRole('button', { name: /Snapshot/ }));
    const options = screen.getAllByRole('option');
    expect(options.map(option => option.textContent.slice(0, 2))).toEqual([
      '#3',
      '#1',
    ]);
    await user.click(options[0]);
    expect(await screen.findByText(/Run #3/)).toBeVisible();
  });

  it('sorts, filters and searches on the server, from the first page, and in the URL', async () => {
    const columns = [{ name: 'a:b', type: 'text' }];
    const rows = Array.from({ length: 102 }, (_, n) => ({ 'a:b': `${n}` }));
    const { api, user } = await renderScreen(<Page />, {
      search: `${search}&page=2`,
      data: { columns, rows },
    });
    await user.click(screen.getByRole('button', { name: 'a:b' }));
    await user.click(screen.getByRole('button', { name: 'a:b' }));
    expect(screen.getByRole('columnheader')).toHaveAttribute(
      'aria-sort',
      'descending',
    );
    await user.click(screen.getByText('Filter'));
    await user.type(screen.getByLabelText(/^Value/), "1,'{Enter}");
    await user.type(screen.getByPlaceholderText('Search rows'), 'x');
    await pass(300);

    expect(api.getRows).toHaveBeenLastCalledWith(ref, 'main', {
      run: 'run-1',
      sort: ['a:b:desc'],
      filter: [`"a:b":eq:1,'`],
      search: 'x',
      limit: 100,
      offset: 0,
    });
    expect(screen.getByText("a:b is 1,'")).toBeVisible();
    expect(currentSearch()).toMatch(/rowSort=.*rowFilter=.*rowSearch=x/);
    await user.click(screen.getByText('Reset'));
    expect(currentSearch()).not.toContain('row');
  });

  it('folds a long cell until it is opened', async () => {
    const note = 'x'.repeat(5000);
    const data = {
      columns: [{ name: 'note', type: 'text' }],
      rows: [{ note }],
    };
    const { user } = await renderScreen(<Page />, { search, data });
    expect(screen.getByRole('cell').textContent.length).toBeLessThan(200);
    await user.click(screen.getByText('Show all'));
    expect(screen.getByRole('cell')).toHaveTextContent(note);
  });

  it('gives a URL that names no run, for a key or for a token', async () => {
    const { api, user } = await renderScreen(<Page />, {
      search: `${search}&rowSearch=May`,
    });
    const query = { format: 'csv', search: 'May' };
    await user.click(screen.getByRole('button', { name: 'URL' }));
    expect(
      await screen.findByText(
        `curl --fail -H "Authorization: Bearer $DATA_KEY" -o 'main.csv' 'https://example.com/keyed/data/main'`,
      ),
    ).toBeVisible();
    expect(api.getKeyedDataUrl).toHaveBeenCalledWith('main', query);
    await user.click(screen.getByText('Backstage token'));
    expect(
      await screen.findByText('https://example.com/data/main'),
    ).toBeVisible();
    expect(api.getDataUrl).toHaveBeenCalledWith(ref, 'main', query);
  });

  it('names the run in the URL of a dataset that the latest run lacks', async () => {
    const streams = [{ ...aRun().streams[0], name: 'gone' }];
    const { api, user } = await renderScreen(<Page />, {
      search: `${search}&run=run-0`,
      runs: [aRun(), aRun({ number: 0, streams })],
    });
    await user.click(screen.getByRole('button', { name: 'URL' }));
    expect(
      await screen.findByText(/points to the run on screen/),
    ).toBeVisible();
    expect(api.getKeyedDataUrl).toHaveBeenCalledWith('gone', {
      format: 'csv',
      run: 'run-0',
    });
  });

  it.each([
    [/^CSV.*gets a leading '/, { format: 'csv' }],
    [/^Exact CSV/, { format: 'csv', exact: true }],
    [/^JSON/, { format: 'json' }],
    [/^Parquet/, { format: 'parquet' }],
  ])('downloads the rows on screen as %s', async (name, file) => {
    const { format } = file;
    URL.createObjectURL = () => 'blob:snapshot';
    const click = jest
      .spyOn(HTMLAnchorElement.prototype, 'click')
      .mockImplementation();
    const { api, user } = await renderScreen(<Page />, {
      search: `${search}&rowFilter=arr:gt:1`,
    });
    await user.click(screen.getByRole('button', { name: 'Download matches' }));
    await user.click(screen.getByRole('menuitem', { name }));

    expect(api.downloadData).toHaveBeenCalledWith(ref, 'main', {
      run: 'run-1',
      filter: ['arr:gt:1'],
      ...file,
    });
    expect(click.mock.contexts[0].download).toBe(`revenue-main-1.${format}`);
    click.mockRestore();
  });

  it('offers Run now when the data came from an earlier query', async () => {
    const dashboards = [aDashboard({ served: { ...served, outdated: true } })];
    await renderScreen(<Page />, { search, dashboards });
    expect(screen.getByText(/earlier version of the query/)).toBeVisible();
    expect(screen.getByRole('button', { name: /^Run now/ })).toBeVisible();
  });

  it('stays on its run when a newer one arrives, and says so', async () => {
    const { user, world } = await renderScreen(<Page />, {
      search,
      runs: [aRun({ number: 2 }), aRun()],
    });
    world.dashboards = [aDashboard({ served: { ...served, runId: 'run-2' } })];
    await pass(61_000);
    expect(screen.getByRole('tabpanel')).toHaveTextContent(
      /not the latest snapshot.*Run #1/,
    );
    await user.click(screen.getByRole('button', { name: 'Show the latest' }));
    expect(await screen.findByText(/Run #2/)).toBeVisible();
  });

  it.each([
    [
      /do not have permission/,
      { dashboards: [aDashboard({ can: { readData: false } })] },
    ],
    [/only runs checks/, { datasets: [] }],
    [/no longer kept/, { runs: [aRun({ hasSnapshot: false })] }],
  ])('says %s without asking for rows', async (words, world) => {
    const { api } = await renderScreen(<Page />, { search, ...world });
    expect(screen.getByText(words)).toBeVisible();
    expect(api.getRows).not.toHaveBeenCalled();
  });
});
