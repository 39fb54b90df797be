import { mockCredentials } from '@backstage/backend-test-utils';
import request from 'supertest';
import { expectDocumented } from './expectDocumented';

export const pathOf = name => `/dashboards/resource/default/${name}`;

/** Calls the HTTP API as one caller, holding every reply to the OpenAPI document. */
export class TestClient {
  constructor(
    private readonly server,
    private readonly document,
    private readonly authorization,
  ) {}

  as(user) {
    return this.with(mockCredentials.user.header(`user:default/${user}`));
  }

  with(authorization) {
    return new TestClient(this.server, this.document, authorization);
  }

  async send(method, url, { headers = {}, body = undefined } = {}) {
    const response = await request(this.server)
      [method](`/api/data-refresh${url}`)
      .set({ Authorization: this.authorization, ...headers })
      .send(body);
    expectDocumented(this.document, method, url, response);
    return response;
  }

  /** The body of a reply that must be a success. */
  async ok(method, url, sent?) {
    const { status, body } = await this.send(method, url, { body: sent });
    if (status >= 300) {
      throw new Error(`${url} answered ${status}: ${body.error?.message}`);
    }
    return body;
  }

  summary = (query = '') => this.ok('get', `/summary?${query}`);

  dashboard = name => this.ok('get', pathOf(name));

  runNow = (name, body?) => this.ok('post', `${pathOf(name)}/runs`, body);

  private listChecks = async (name, automatic) =>
    (await this.ok('get', `${pathOf(name)}/checks`)).items.filter(
      check => check.automatic === automatic,
    );

  /** Those that someone wrote, or that another tool reports. */
  checks = name => this.listChecks(name, false);

  monitors = name => this.listChecks(name, true);

  incidents = async name =>
    (await this.ok('get', `${pathOf(name)}/incidents`)).items;

  report = (name, body) => this.ok('post', `${pathOf(name)}/reports`, body);

  key = (name, purpose) => this.ok('post', `${pathOf(name)}/keys`, { purpose });

  cancel = run => this.ok('post', `/runs/${run.id}/cancel`);

  data = (name, query = '') =>
    this.ok('get', `${pathOf(name)}/data/main?${query}`);

  /** Oldest first. */
  runs = async name =>
    (await this.ok('get', `${pathOf(name)}/runs`)).items.reverse();

  names = async (query = '') =>
    (await this.ok('get', `/dashboards?${query}`)).items.map(d => d.name);
}
