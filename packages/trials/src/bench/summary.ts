import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Summary } from 'backstage-plugin-data-refresh-common';
import { range } from 'lodash';
import { Database } from '../rig/Database';
import { POLICIES, userUnder, type Policy } from '../rig/users';
import { EMPTY_ROUTE } from './bystander';
import { changeStatus } from './Company';
import { percentile, type Figure } from './Figure';
import { populateOnce } from './populate';
import { timeRequest } from './timeRequest';

/** How long an idle page waits after an answer. */
const POLL_AFTER_MS = 60_000;
/** Pages open within this time, so that none polls while another opens. */
const OPENING_MS = 54_000;
/** For each run and policy. */
const PAGES = 7;
const WARM_UP_REQUESTS = 300;
const TARGETS: Record<Policy, number> = { 'allow-all': 5, conditional: 10 };

interface Page {
  run: number;
  policy: Policy;
  token: string;
}

type Times = Record<'opening' | 'empty' | 'poll', number>;

/** The summary of pages that different users open and leave open, on the real catalog. */
export async function* summary(
  size: number,
  runs: number,
): AsyncIterable<Figure> {
  await using source = await Database.create('source');
  await using company = await populateOnce(source, size);
  await using portal = await company.startPortal();
  const url = `${portal.url}/api/data-refresh/summary`;

  // A portal that has been up for a while has compiled its code.
  for (const policy of POLICIES) {
    const token = await portal.signIn(userUnder(policy));
    const headers = { authorization: `Bearer ${token}` };
    const { total }: Summary = await (await fetch(url, { headers })).json();
    assert.equal(total, policy === 'conditional' ? size / 2 : size);
    for (let i = 0; i < WARM_UP_REQUESTS; i++) {
      await timeRequest(url, token);
      await timeRequest(portal.url + EMPTY_ROUTE, token);
    }
  }

  const pages: Page[] = [];
  for (const index of range(runs * PAGES)) {
    for (const policy of POLICIES) {
      const token = await portal.signIn(userUnder(policy, `reader-${index}`));
      pages.push({ run: Math.floor(index / PAGES), policy, token });
    }
  }

  const gap = OPENING_MS / pages.length;
  async function visit(page: Page, index: number): Promise<Page & Times> {
    await sleep(index * gap);
    const opening = await timeRequest(url, page.token);
    const due = sleep(POLL_AFTER_MS);
    // Both routes are asked after a pause, which makes either slower.
    await sleep(POLL_AFTER_MS - gap / 2);
    const empty = await timeRequest(portal.url + EMPTY_ROUTE, page.token);
    await changeStatus(company.database, index);
    await due;
    return {
      ...page,
      opening,
      empty,
      poll: await timeRequest(url, page.token),
    };
  }
  await company.resumeSync();
  const visits = await Promise.all(pages.map(visit));

  for (const policy of POLICIES) {
    for (const run of range(runs)) {
      const own = visits.filter(v => v.run === run && v.policy === policy);
      const median = (key: keyof Times): number =>
        percentile(
          own.map(each => each[key]),
          50,
        );
      const common = {
        unit: 'ms',
        beside: 'an empty route',
        baseline: median('empty'),
      } as const;
      yield {
        ...common,
        name: `summary as an idle page polls it, ${policy} policy`,
        value: median('poll'),
        target: TARGETS[policy],
      };
      yield {
        ...common,
        name: `summary as a page opens, ${policy} policy`,
        value: median('opening'),
      };
    }
  }
}
