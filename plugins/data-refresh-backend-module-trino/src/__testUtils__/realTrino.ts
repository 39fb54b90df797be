import { Trino } from 'trino-client';

const { TRINO_URL } = process.env;
const admin = { 'X-Trino-User': 'admin' };

/** Runs any statement on the server that `npm run test:interop` starts. */
export async function execute(sql: string) {
  const trino = Trino.create({ server: TRINO_URL, extraHeaders: admin });
  for await (const { error } of await trino.query(sql)) {
    if (error) {
      throw new Error(error.message);
    }
  }
}

/** The queries that it remembers. */
export async function listQueries(): Promise<any[]> {
  return (await fetch(`${TRINO_URL}/v1/query`, { headers: admin })).json();
}
