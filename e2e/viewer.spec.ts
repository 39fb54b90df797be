import { execFile } from 'node:child_process';
import { cp, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DuckDBInstance, quotedString } from '@duckdb/node-api';
import { expect, type Page } from '@playwright/test';
import { compareTwoRuns, openDashboard, test } from './portal';
import { scan } from './scan';

const DATASETS = { people: 5000, régions: 150 };
const FORMATS = {
  CSV: 'csv',
  'Exact CSV': 'csv',
  JSON: 'json',
  Parquet: 'parquet',
};

// Later tests read the runs that the first makes.
test.describe.configure({ mode: 'serial' });

/** Runs a line as if it were pasted into a shell, and gives what it prints. */
async function paste(line: string, variables: object = {}): Promise<string> {
  const cwd = test.info().outputDir;
  await mkdir(cwd, { recursive: true });
  const env = { PATH: process.env.PATH, ...variables };
  return (await promisify(execFile)('sh', ['-c', line], { cwd, env })).stdout;
}

function snippet(page: Page, name: string | RegExp): Promise<string> {
  return page
    .getByRole('group', { name, exact: true })
    .locator('pre')
    .innerText();
}

/** Makes a key, and gives the text of some snippets of its dialog. */
async function newKey(
  page: Page,
  button: string,
  ...names: (string | RegExp)[]
): Promise<string[]> {
  await page.getByRole('button', { name: button }).click();
  const texts = await Promise.all(names.map(name => snippet(page, name)));
  await expect(page.getByRole('dialog').locator('pre')).toHaveCount(
    names.length,
  );
  await page.reload();
  return texts;
}

/** Reads a downloaded file as a program would. */
async function rowsIn(path: string): Promise<Record<string, unknown>[]> {
  if (path.endsWith('.json')) {
    return JSON.parse(await readFile(path, 'utf8')).rows;
  }
  const instance = await DuckDBInstance.create();
  const duckdb = await instance.connect();
  const reader = await duckdb.runAndReadAll(`FROM ${quotedString(path)}`);
  duckdb.closeSync();
  instance.closeSync();
  return reader.getRowObjectsJson();
}

/** Pastes the open dialog's command, and gives the rows of the file that it saves. */
async function fetchAsOffered(
  page: Page,
  file: string,
  variables: object,
): Promise<Record<string, unknown>[]> {
  const command = await snippet(page, 'With curl');
  expect(command).toContain(await snippet(page, 'Address'));
  await paste(`rm -f '${file}' && ${command}`, variables);
  return rowsIn(join(test.info().outputDir, file));
}

test('a comparison opens on the dataset that differs, and reaches every row', async ({
  page,
}) => {
  await compareTwoRuns(page, 'contacts', 'Contacts');

  const changed = page.getByRole('region', { name: '150 rows changed' });
  await expect(changed.locator('ins').first()).toContainText(/^….*\d\d:\d\d/);
  await page.getByLabel('Next table page').click();
  await expect(changed.getByRole('cell').first()).toHaveText('100');

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download differences' }).click();
  await page.getByRole('menuitem', { name: /^CSV/ }).click();
  const path = test.info().outputPath('differences.csv');
  await (await download).saveAs(path);
  expect(await rowsIn(path)).toHaveLength(300);
});

test('a reader sorts, filters and searches, and a link keeps the rows', async ({
  page,
}) => {
  await openDashboard(page, 'contacts', 'data');
  const grid = page.getByRole('region', { name: 'people' });
  const firstId = grid.getByRole('cell').first();
  await expect(grid.getByRole('button', { name: 'Show all' })).toBeVisible();
  expect(await grid.evaluate(({ scrollWidth }) => scrollWidth)).toBeLessThan(
    1400,
  );

  await grid.getByRole('button', { name: 'id' }).click();
  await expect(grid.locator('[aria-sort=ascending]')).toBeVisible();
  await grid.getByRole('button', { name: 'id' }).click();
  await expect(firstId).toHaveText('4999');

  await page.getByRole('button', { name: 'Filter', exact: true }).click();
  await page.getByRole('button', { name: /Condition/ }).click();
  await page.getByRole('option', { name: 'is below' }).click();
  await page.getByRole('textbox', { name: /Value/ }).fill('4500');
  await page.getByRole('button', { name: 'Add filter' }).click();
  await expect(firstId).toHaveText('4499');

  await page.getByRole('searchbox', { name: 'Search rows' }).fill("o'brien");
  await expect(firstId).toHaveText('4321');
  await page.reload();
  await expect(page.getByText('1–1 of 1')).toBeVisible();
  await expect(firstId).toHaveText('4321');
  await scan(page, 'Data, filtered');
});

test('each address and command for data works as pasted', async ({ page }) => {
  test.slow();
  await openDashboard(page, 'contacts', 'settings');
  const [key, command] = await newKey(page, 'New data key', 'Key', 'With curl');
  expect(JSON.parse(await paste(command)).rows).toHaveLength(DATASETS.people);

  const token = await readFile(process.env.PORTAL_TOKEN_FILE!, 'utf8');
  const credentials = {
    'Data key': { DATA_KEY: key },
    'Backstage token': { BACKSTAGE_TOKEN: token.trim() },
  };
  const offered = page.getByRole('group', { name: 'With curl' });
  async function pick(name: string): Promise<void> {
    const choice = page.getByRole('radio', { name, exact: true });
    if (!(await choice.isChecked())) {
      const before = await offered.innerText();
      await choice.click();
      await expect.poll(() => offered.innerText()).not.toBe(before);
    }
  }

  for (const [dataset, count] of Object.entries(DATASETS)) {
    await openDashboard(page, 'contacts', `data&dataset=${dataset}`);
    await page.getByRole('button', { name: 'URL' }).click();
    for (const [credential, variables] of Object.entries(credentials)) {
      await pick(credential);
      for (const [format, extension] of Object.entries(FORMATS)) {
        await pick(format);
        const file = `${dataset}.${extension}`;
        expect(await fetchAsOffered(page, file, variables)).toHaveLength(count);
      }
    }
  }

  const name = "O'Brien & $HOME";
  const filter = encodeURIComponent(`name:eq:${name}`);
  await openDashboard(page, 'contacts', `data&rowFilter=${filter}&rowSort=id`);
  await page.getByRole('button', { name: 'URL' }).click();
  for (const [format, extension] of Object.entries(FORMATS)) {
    await pick(format);
    const phone = `${format === 'CSV' ? "'" : ''}+351 912 345 4321`;
    expect(
      await fetchAsOffered(page, `people.${extension}`, { DATA_KEY: key }),
    ).toMatchObject([{ name, phone }]);
  }
});

test('each address and command for a job or a badge works as pasted', async ({
  page,
}) => {
  await openDashboard(page, 'pasted-job', 'settings');
  const [crontab, ping] = await newKey(
    page,
    'New ping key',
    /crontab/,
    'Ping address',
  );
  const [, report] = await newKey(page, 'New report key', 'Key', 'With curl');
  const [markdown, badge] = await newKey(
    page,
    'New badge',
    'Markdown',
    'Image address',
  );
  const verdictAfter = (line: string): Promise<string> =>
    paste(`${line} > /dev/null && curl --fail ${badge}`);

  for (const line of [`true && ${crontab}`, `curl --fail ${ping}`, report]) {
    await paste(`curl --fail ${ping}/start`);
    expect(await verdictAfter(`curl --fail ${ping}/fail`)).toMatch(/failing/i);
    expect(await verdictAfter(line)).toMatch(/up to date/i);
  }

  const [, image, link] = /^\[!\[.*\]\((.+)\)\]\((.+)\)$/.exec(markdown)!;
  expect(image).toBe(badge);
  await page.goto(link);
  await expect(page.getByRole('heading', { name: 'Pasted job' })).toBeVisible();
});

test("a project key's command posts a dbt build", async ({ page }) => {
  // The guest is no admin, but the example's service token is.
  const token = await readFile(process.env.PORTAL_TOKEN_FILE!, 'utf8');
  await page.route('**/api/data-refresh/**', route =>
    route.continue({
      headers: {
        ...route.request().headers(),
        authorization: `Bearer ${token.trim()}`,
      },
    }),
  );
  await page.goto('/data-refresh?tab=sources');
  await page.getByRole('button', { name: 'Keys of roastery' }).click();
  await scan(page, 'Projects');
  const [, command] = await newKey(page, 'New project key', 'Key', /dbt build/);

  await cp(
    join(__dirname, '../examples/dbt/artifacts'),
    test.info().outputPath('target'),
    { recursive: true },
  );
  await paste(`set -e; ${command}`);
  await page.getByRole('button', { name: 'Keys of roastery' }).click();
  await expect(page.getByText(/Last used/)).toBeVisible();
});
