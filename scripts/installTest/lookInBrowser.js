const { chromium, expect: baseExpect } = require('@playwright/test');

const expect = baseExpect.configure({ timeout: 120_000 });

/**
 * Sees the install page's dashboard refreshed, wherever the plugin shows it.
 *
 * @param {string} executablePath
 * @param {string} baseURL
 * @param {string} screenshot Where to save a picture of the last page
 */
async function lookInBrowser(executablePath, baseURL, screenshot) {
  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic'],
  });
  try {
    const page = await browser.newPage({ baseURL });
    /** @type {Error[]} */
    const crashes = [];
    page.on('pageerror', error => crashes.push(error));
    const verdict = page.getByText('Up to date').first();
    try {
      await page.goto('/data-refresh');
      await page.getByRole('button', { name: 'Enter' }).click();
      await expect(
        page.getByRole('row', { name: /orders-today/ }),
      ).toContainText('Up to date');

      for (const tab of ['', '/data-refresh']) {
        await page.goto(`/catalog/default/resource/orders-today${tab}`);
        await expect(verdict).toBeVisible();
      }

      // The plugin's own style sheets have reached the page.
      const hasStyles = await page.evaluate(() =>
        Array.from(document.styleSheets)
          .flatMap(sheet => Array.from(sheet.cssRules))
          .some(rule => rule.cssText.includes('.Status')),
      );
      expect(hasStyles).toBe(true);
      expect(crashes).toEqual([]);
    } finally {
      await page.screenshot({ path: screenshot });
    }
  } finally {
    await browser.close();
  }
}

module.exports = { lookInBrowser };
