import { screen, within } from '@testing-library/react';
import { aCheck, aDashboard, at } from '../../__testUtils__/fixtures';
import { pass, renderScreen } from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

const ref = 'resource:default/revenue';
const open = (checks, world = {}) =>
  renderScreen(<Page />, { search: `?dashboard=${ref}`, checks, ...world });
const check = name => screen.getByRole('listitem', { name });
const greenIn = element => element.querySelector('[data-tone="success"]');

const failed = aCheck({
  kind: 'sql',
  state: 'failed',
  message: 'Some rows share the same month.',
  totalRows: 1200,
  columns: [{ name: 'month', type: 'text' }],
  rows: [{ month: '<i>May</i>' }, { month: 'June' }],
});

describe('the Checks section', () => {
  it('puts a failed check first, open on its evidence', async () => {
    const history = [
      { state: 'passed', checkedAt: at(-9000) },
      { state: 'failed', checkedAt: at(0) },
    ];
    await open({
      items: [
        aCheck({ name: 'fine' }),
        { ...failed, blocking: true, unpublished: true, history },
      ],
    });

    const [first, second] = screen.getAllByRole('listitem');
    expect(first).toHaveTextContent(
      /Failed.*Blocking.*same month.*not published.*first 2 of 1,200.*<i>May<\/i>.*select month.*Dataset main.*With every run/,
    );
    expect(
      within(first)
        .getAllByRole('img')
        .map(dot => dot.title),
    ).toEqual([
      expect.stringMatching(/^Passed/),
      expect.stringMatching(/^Failed/),
    ]);
    expect(second).not.toHaveTextContent('select month');
  });

  it('counts offending rows, and not the rows that sum them up or measure them', async () => {
    await open({
      items: [
        { ...failed, name: 'known', kind: 'unknown', totalRows: 400 },
        { ...failed, name: 'fresh', kind: 'freshness', totalRows: null },
      ],
    });
    expect(check('known')).toHaveTextContent(/400 offending rows\. These are/);
    expect(check('known')).not.toHaveTextContent('first 2');
    expect(check('fresh')).toHaveTextContent('June');
    expect(check('fresh')).not.toHaveTextContent('offending');
  });

  it('opens a passing check by keyboard, to what it reads and when', async () => {
    const onSource = {
      dataset: null,
      table: 'orders',
      sources: ['warehouse'],
      schedule: { every: '1h' },
    };
    const { user } = await open({ items: [aCheck(onSource)] });
    await user.type(
      screen.getByRole('button', { name: 'Details: grain' }),
      '{Enter}{Enter}',
    );
    expect(check('grain')).toHaveTextContent(
      /Table orders on warehouse.*Every hour/,
    );
  });

  it.each([
    [
      /Not judged.*no such column/,
      { state: 'error', detail: 'no such column' },
    ],
    [/Not judged.*Warning only/, { state: 'error', severity: 'warn' }],
    [/Pending/, { state: 'pending', checkedAt: null }],
  ])('never shows %s as a pass', async (words, result) => {
    const coverage = [{ dataset: 'main', name: 'month', checks: ['grain'] }];
    await open({ items: [aCheck(result)], coverage });
    expect(check('grain')).toHaveTextContent(words);
    expect(screen.getByText('0 of 1 pass')).toBeVisible();
    expect(greenIn(screen.getByRole('tabpanel'))).toBeNull();
  });

  it('withholds rows and actions from a user with no role', async () => {
    await open(
      { items: [{ ...failed, rows: [], columns: [], withheld: true }] },
      { dashboards: [aDashboard({ can: { readData: false, run: false } })] },
    );
    expect(check('grain')).toHaveTextContent(
      /1,200 offending rows.*are hidden/,
    );
    expect(screen.queryByText('Run checks now')).toBeNull();
  });

  it('marks the columns that no check covers', async () => {
    const coverage = [
      { dataset: 'main', name: 'month', checks: ['grain'] },
      { dataset: 'main', name: 'arr', checks: [] },
    ];
    await open({ items: [aCheck()], coverage });
    expect(screen.getByRole('region', { name: 'Coverage' })).toHaveTextContent(
      /1 of 2 columns.*monthgrain.*arrUnchecked/,
    );
  });

  it('lends a served column no pass from data that was held back', async () => {
    const coverage = [{ dataset: 'main', name: 'month', checks: ['grain'] }];
    await open({ items: [aCheck({ unpublished: true })], coverage });
    expect(
      greenIn(screen.getByRole('region', { name: 'Coverage' })),
    ).toBeNull();
  });

  it('runs the checks, and shows their outcome within seconds', async () => {
    const { api, user, world } = await open({ items: [failed] });
    await user.click(screen.getByRole('button', { name: 'Run checks now' }));
    expect(api.runChecks).toHaveBeenCalledWith(ref);
    expect(await screen.findByText('Checks are running')).toBeVisible();

    world.checks = { items: [aCheck()] };
    await pass(2100);
    expect(check('grain')).toHaveTextContent('Passed');
    expect(screen.queryByText('Checks are running')).toBeNull();
  });

  it('proposes checks to copy, and profiles the data only once', async () => {
    const yaml = 'checks:\n  - name: grain\n';
    const proposals = { items: [{ name: 'grain' }], yaml };
    let copied;
    window.document.execCommand = () => {
      copied = document.body.lastChild.textContent;
      return true;
    };
    const { api, user } = await open({}, { proposals });
    await user.click(screen.getByRole('button', { name: 'Copy YAML' }));
    expect(copied).toBe(yaml);
    expect(screen.getByRole('button', { name: 'Copied' })).toBeVisible();
    await pass(61_000);
    expect(api.proposeChecks).toHaveBeenCalledTimes(1);
  });

  it('proposes nothing without data', async () => {
    const { api } = await open(
      {},
      { dashboards: [aDashboard({ served: null })] },
    );
    expect(screen.getByText('No checks yet')).toBeVisible();
    expect(api.proposeChecks).not.toHaveBeenCalled();
  });
});
