import assert from 'node:assert/strict';
import type { Entity } from '@backstage/catalog-model';
import type {
  DashboardDetail,
  Run,
} from 'backstage-plugin-data-refresh-common';
import type { Database } from '../rig/Database';
import { nameOf } from '../rig/entities';
import type { Portal } from '../rig/Portal';
import { waitFor } from '../rig/waitFor';

/** One hostile input. `check` throws unless it gets the right answer or a clear refusal. */
export interface Case {
  name: string;
  /** How much the backend's own memory may grow meanwhile. */
  mostGrowthMb?: number;
  check(trial: Trial): Promise<void>;
}

/** Some cases, and the dashboards that they need. */
export interface Group {
  entities: Entity[];
  cases: Case[];
}

/** What a case works with. A dashboard is known by its index. */
export class Trial {
  constructor(
    readonly portal: Portal,
    readonly warehouse: Database,
    /** The folder of the `files` source. */
    readonly folder: string,
    /** The bodies of the messages that the alert channel has received. */
    readonly alerts: string[],
  ) {}

  get<Reply = DashboardDetail>(index: number, suffix = ''): Promise<Reply> {
    return this.portal.call('GET', `${pathOf(index)}${suffix}`);
  }

  send(method: string, path: string, body?: object): Promise<Response> {
    const { url, token } = this.portal;
    return fetch(`${url}/api/data-refresh${path}`, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
  }

  /** The reply to a request that must succeed. */
  async taken<Reply>(
    method: string,
    path: string,
    body?: object,
  ): Promise<Reply> {
    const response = await this.send(method, path, body);
    const text = await response.text();
    assert.ok(response.ok, text);
    return text && JSON.parse(text);
  }

  /** `says` must match the refusal's status, a space and its message. */
  async refused(
    method: string,
    path: string,
    body: object | undefined,
    says: RegExp,
  ): Promise<void> {
    const response = await this.send(method, path, body);
    const { error } = await response.json();
    assert.match(`${response.status} ${error?.message}`, says);
  }

  /** Run now, to the end of that run. */
  async run(index: number): Promise<Run> {
    const { id } = await this.portal.call<Run>('POST', `${pathOf(index)}/runs`);
    return this.until(`run ${id} to end`, async () => {
      const run = await this.portal.call<Run>('GET', `/runs/${id}`);
      return run.finishedAt !== null && run;
    });
  }

  until<T>(what: string, probe: () => Promise<T | false>): Promise<T> {
    return waitFor(what, probe, { seconds: 60, everyMs: 100 });
  }
}

export function pathOf(index: number): string {
  return `/dashboards/resource/default/${nameOf(index)}`;
}
