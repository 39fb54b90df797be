const { chromium, expect: baseExpect } = require('@playwright/test');

/** @typedef {import('@playwright/test').Page} Page */

const WAIT_MS = 120_000;
const expect = baseExpect.configure({ timeout: WAIT_MS });
const ENTITY = '/catalog/default/resource/orders-today';

/** @param {Page} page */
async function seeWidget(page) {
  await expect(page.getByRole('region', { name: 'Attention' })).toContainText(
    'old-report',
  );
}

/**
 * How to reach each of the plugin's screens, and what it must show.
 *
 * @satisfies {Record<string, (page: Page) => Promise<void>>}
 */
const SCREENS = {
  async page(page) {
    await page.getByRole('link', { name: 'Data Refresh' }).first().click();
    await expect(page.getByRole('row', { name: /orders-today/ })).toContainText(
      'Up to date',
    );
    // The plugin's own style sheets have reached the page.
    const hasStyles = await page.evaluate(() =>
      Array.from(document.styleSheets)
        .flatMap(sheet => Array.from(sheet.cssRules))
        .some(rule => rule.cssText.includes('.Status')),
    );
    expect(hasStyles).toBe(true);
  },
  async card(page) {
    await page.goto(ENTITY);
    await expect(page.getByText('Up to date').first()).toBeVisible();
  },
  async tab(page) {
    await page.goto(ENTITY);
    await page.locator(`a[href$="${ENTITY}/data-refresh"]`).first().click();
    await expect(page).toHaveURL(`${ENTITY}/data-refresh`);
    await expect(page.getByRole('tab', { name: 'History' })).toBeVisible();
    await expect(page.getByText('Up to date').first()).toBeVisible();
  },
  async banner(page) {
    await page.goto(ENTITY);
    await page
      .getByRole('complementary', { name: 'Data Refresh' })
      .getByRole('link', { name: /1 Invalid/ })
      .click();
    await expect(page).toHaveURL(/verdict=invalid/);
    await expect(page.getByRole('row', { name: /old-report/ })).toBeVisible();
  },
  async widget(page) {
    await page.goto('/home');
    await seeWidget(page);
  },
  async 'added-widget'(page) {
    await page.goto('/home');
    await page.getByRole('button', { name: 'Edit' }).click();
    await page.getByRole('button', { name: 'Add widget' }).click();
    await page.getByRole('dialog').getByText('Data Refresh').click();
    await page.getByRole('button', { name: 'Save' }).click();
    await seeWidget(page);
  },
};

/** @typedef {keyof typeof SCREENS} Screen */

/**
 * Signs in as the guest, and opens some of the plugin's screens.
 *
 * @param {string} executablePath
 * @param {string} baseURL
 * @param {Screen[]} screens
 * @param {(screen: Screen) => string} pictureOf Where to save its screenshot
 */
async function lookInBrowser(executablePath, baseURL, screens, pictureOf) {
  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic'],
  });
  try {
    const page = await browser.newPage({ baseURL });
    page.setDefaultTimeout(WAIT_MS);
    /** @type {Error[]} */
    const crashes = [];
    page.on('pageerror', error => crashes.push(error));
    // Whatever a template loads from elsewhere, the test stays on this machine.
    await page.route(
      url => url.origin !== baseURL,
      route => route.abort(),
    );

    await page.goto('/catalog');
    await page.getByRole('button', { name: 'Enter' }).click();
    for (const screen of screens) {
      console.log(`  Opening the ${screen}`);
      await SCREENS[screen](page).finally(() =>
        page.screenshot({ path: pictureOf(screen), fullPage: true }),
      );
    }
    expect(crashes).toEqual([]);
  } finally {
    await browser.close();
  }
}

module.exports = { lookInBrowser };
