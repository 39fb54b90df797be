import { expect, type Locator, type Page } from '@playwright/test';
import { scan } from './scan';
import { test } from './secondUser';

const NOTE = 'The <b>depot</b> renamed a column.\nI have asked them which.';

function lines(page: Page): Locator {
  return page.getByRole('list', { name: 'Incidents' }).getByRole('listitem');
}

async function assign(page: Page, option: string): Promise<void> {
  await page.getByRole('button', { name: 'Assign', exact: true }).click();
  const dialog = page.getByRole('dialog', { name: /^Assign .*\?/ });
  await dialog.getByRole('button', { name: /Assignee/ }).click();
  await page.getByRole('option', { name: option, exact: true }).click();
  await dialog.getByRole('button', { name: 'Assign', exact: true }).click();
  await expect(dialog).toBeHidden();
}

test('one user takes two incidents, and hands one over to another', async ({
  page,
  colleague,
}) => {
  await page.goto('/data-refresh?tab=incidents&search=depot');
  await expect(lines(page)).toHaveText([/Unassigned/, /Unassigned/]);
  await page.getByText('Select all').click();
  await scan(page, 'The queue');
  await assign(page, 'Me');
  await expect(lines(page)).toHaveText([
    /Assigned to Guest/i,
    /Assigned to Guest/i,
  ]);

  await lines(page).getByRole('link', { name: 'Depot arrivals' }).click();
  await page.getByRole('textbox', { name: 'Add a note' }).fill(NOTE);
  await page.getByRole('button', { name: 'Add note' }).click();
  const timeline = page.getByRole('list', { name: 'Timeline' });
  await expect(timeline).toContainText(NOTE);
  await assign(page, 'Night shift');
  await expect(timeline).toContainText('A notice was sent to Night shift.');

  await colleague.goto('/notifications');
  const notice = colleague.getByRole('link', {
    name: /An incident is assigned to you: Depot arrivals/,
  });
  await colleague.goto((await notice.getAttribute('href'))!);
  await expect(colleague.getByRole('list', { name: 'Timeline' })).toContainText(
    NOTE,
  );
  await colleague
    .getByRole('button', { name: 'Acknowledge', exact: true })
    .click();
  await colleague
    .getByRole('textbox', { name: 'Add a note' })
    .fill('Back by ten.');
  await colleague.getByText('Show to readers').click();
  await colleague.getByRole('button', { name: 'Add note' }).click();

  // The first user's page follows without a reload.
  await expect(
    timeline.getByRole('listitem').filter({ hasText: /Guest|Night shift/i }),
  ).toHaveText([
    /Assigned the incident to Guest/i,
    /renamed a column.*Guest/is,
    /Assigned the incident to Night shift\.Guest/i,
    /A notice was sent to Night shift/,
    /Acknowledged the incident\.Night shift/,
    /Back by ten\.Night shift · For readers/,
  ]);
  await page.setViewportSize({ width: 400, height: 900 });
  await scan(page, 'One incident, at 400 px');

  for (const [user, title] of [
    [page, /Depot returns/],
    [colleague, /Depot arrivals/],
  ] as const) {
    await user.getByRole('link', { name: 'All incidents' }).click();
    await user.getByRole('button', { name: /Any assignee/ }).click();
    await user.getByRole('option', { name: 'Me', exact: true }).click();
    await expect(user).toHaveURL(/assignee=me/);
    await expect(lines(user)).toHaveText([title]);
  }
});
