import { ToolError, type ToolPage } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import type { AirflowApi } from './signIn';

const PAGE_SIZE = 100;
const MAX_ITEMS = 20_000;

const totalSchema = z.object({ total_entries: z.int().nullish() });

/** The server may cap a page below what was asked, so a short page is not the last. */
export async function* pages<T>(
  api: AirflowApi,
  path: string[],
  key: string,
  item: z.ZodType<T>,
  query = {},
): AsyncGenerator<ToolPage<T>> {
  for (let offset = 0; offset < MAX_ITEMS;) {
    const reply = await api.send(path, {
      query: {
        limit: PAGE_SIZE,
        ...query,
        ...(offset > 0 && { limit: PAGE_SIZE, offset }),
      },
    });
    const page = reply.json(z.object({ [key]: z.array(item) }))[key];
    const total = reply.json(totalSchema).total_entries ?? undefined;
    yield { page, total };
    offset += page.length;
    if (!page.length || offset >= (total ?? Infinity)) {
      return;
    }
  }
  throw new ToolError('malformed', "Airflow's list is too long to read");
}
