import { setTimeout } from 'node:timers/promises';

// `npm run test:interop` starts it.
const { AIRFLOW_PASSWORD, AIRFLOW_URL } = process.env;
const WAIT_MS = 300_000;

export const LOGIN = { username: 'portal', password: AIRFLOW_PASSWORD };

let token;

async function send(method, path, body?) {
  const response = await fetch(`${AIRFLOW_URL}/${path}`, {
    method,
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
    },
    body: JSON.stringify(body),
  });
  if (!response.ok) {
    throw new Error(`${path} answered ${await response.text()}`);
  }
  return response.json();
}

export async function until(read) {
  const signal = AbortSignal.timeout(WAIT_MS);
  while (!(await read())) {
    await setTimeout(500, undefined, { signal });
  }
}

/** What a person does in Airflow itself. */
export const airflow = {
  async signIn() {
    token = (await send('POST', 'auth/token', LOGIN)).access_token;
  },
  setVariable: (key, value) => send('POST', 'api/v2/variables', { key, value }),
  get: path => send('GET', `api/v2/dags/${path}`),
  pause: (dag, paused = true) =>
    send('PATCH', `api/v2/dags/${dag}`, { is_paused: paused }),
  runs: async dag => (await airflow.get(`${dag}/dagRuns?order_by=id`)).dag_runs,
  /** Resolves to their states, once it has so many runs and all have ended. */
  async ended(dag, count) {
    let runs;
    await until(async () => {
      runs = await airflow.runs(dag);
      return (
        runs.length >= count &&
        runs.every(({ state }) => ['success', 'failed'].includes(state))
      );
    });
    return runs.map(({ state }) => state);
  },
  async start(dag) {
    await airflow.pause(dag, false);
    await send('POST', `api/v2/dags/${dag}/dagRuns`, { logical_date: null });
  },
  async run(dag) {
    await airflow.start(dag);
    return (await airflow.ended(dag, 1)).at(-1);
  },
  async clear(dag, index) {
    const { dag_run_id: id } = (await airflow.runs(dag)).at(index);
    await send(
      'POST',
      `api/v2/dags/${dag}/dagRuns/${encodeURIComponent(id)}/clear`,
      { dry_run: false },
    );
    return airflow.ended(dag, 1);
  },
};
