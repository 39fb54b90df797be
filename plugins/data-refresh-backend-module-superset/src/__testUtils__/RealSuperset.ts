const { SUPERSET_PASSWORD, SUPERSET_URL } = process.env;

/** What people do in the Superset that `npm run test:interop` starts. */
export class RealSuperset {
  readonly settings = {
    url: SUPERSET_URL!,
    username: 'portal',
    password: SUPERSET_PASSWORD!,
  };
  private readonly headers = { 'content-type': 'application/json' };
  private database?: number;

  /** Signs in, and adds a database. */
  async connect(name: string, uri: string): Promise<void> {
    const { username, password } = this.settings;
    const login = { username, password, provider: 'db' };
    const { access_token: token } = await this.send(
      'POST',
      'security/login',
      login,
    );
    Object.assign(this.headers, { authorization: `Bearer ${token}` });
    const reply = await this.request('GET', 'security/csrf_token/');
    Object.assign(this.headers, {
      cookie: reply.headers.getSetCookie()[0].split(';')[0],
      'x-csrftoken': (await reply.json()).result,
    });
    this.database = await this.add('database', {
      database_name: name,
      sqlalchemy_uri: uri,
    });
  }

  addDataset(schema: string, name: string, sql?: string): Promise<number> {
    return this.add('dataset', {
      database: this.database,
      schema,
      table_name: name,
      sql,
    });
  }

  /** With a chart of each dataset. */
  async addDashboard(
    title: string,
    datasets: number[],
    fields = {},
  ): Promise<number> {
    const id = await this.add('dashboard', {
      dashboard_title: title,
      published: true,
      ...fields,
    });
    const chart = { viz_type: 'big_number_total', metric: 'count' };
    for (const dataset of datasets) {
      await this.add('chart', {
        slice_name: 'Rows',
        datasource_id: dataset,
        datasource_type: 'table',
        viz_type: chart.viz_type,
        params: JSON.stringify(chart),
        dashboards: [id],
      });
    }
    return id;
  }

  async read(path: string) {
    return (await this.send('GET', path)).result;
  }

  async send(method: string, path: string, body?: object) {
    return (await this.request(method, path, body)).json();
  }

  private async add(resource: string, fields: object): Promise<number> {
    return (await this.send('POST', `${resource}/`, fields)).id;
  }

  private async request(
    method: string,
    path: string,
    body?: object,
  ): Promise<Response> {
    const response = await fetch(`${this.settings.url}/api/v1/${path}`, {
      method,
      headers: this.headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) {
      throw new Error(`${path} answered ${await response.text()}`);
    }
    return response;
  }
}
