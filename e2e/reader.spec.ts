import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect } from '@playwright/test';
import { openDashboard, test } from './portal';
import { scan } from './scan';

test("a reader's page shows inside a frame from another origin, and never as an old green", async ({
  page,
  browser,
}) => {
  await openDashboard(page, 'product-range', 'settings');
  await page.getByRole('button', { name: 'New status page' }).click();
  const embed = (await page.getByText(/^<iframe/).textContent())!;
  const url = /src="(.*?)"/.exec(embed)![1];
  const api = url.replace(/status\/.*/, 'openapi.json');
  const wiki = createServer((_request, response) =>
    response
      .setHeader('Content-Type', 'text/html')
      .end(`${embed}<iframe title="Other" src="${api}"></iframe>`),
  );
  await once(wiki.listen(0, '127.0.0.1'), 'listening');
  const reader = await (await browser.newContext()).newPage();
  try {
    await reader.goto(
      `http://127.0.0.1:${(wiki.address() as AddressInfo).port}`,
    );
    const frame = reader.getByTitle('Data status').contentFrame();
    const verdict = frame
      .getByText(/^These numbers|Up to date|Not scheduled/)
      .first();
    await expect(verdict).toBeVisible();
    await expect(frame.getByText(/^As of /)).toBeVisible();
    await expect(frame.getByText('Not current')).toBeHidden();
    // Every other route still refuses to be framed.
    expect(reader.frames().map(each => each.url())).not.toContain(api);

    // As if 80 seconds had gone by with no reload.
    await frame.locator('body').evaluate(() =>
      document.getAnimations().forEach(each => {
        each.currentTime = 80_000;
      }),
    );
    await expect(verdict).toBeHidden();
    await expect(frame.getByText('Not current')).toBeVisible();

    await reader.goto(url);
    await scan(reader, 'The page for readers');
  } finally {
    await reader.context().close();
    wiki.close();
  }
});
