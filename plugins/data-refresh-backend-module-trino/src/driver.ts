import {
  SourceError,
  type RemoteDriver,
  type RowsResult,
} from 'backstage-plugin-data-refresh-node/driver';
import { Coordinator } from './Coordinator';
import { explainQueryError, whileConnecting } from './explain';
import type { Page } from './Page';
import { read, readType } from './readType';
import type { TrinoSettings } from './settings';
import { toQuery } from './toQuery';

export const driver: RemoteDriver<TrinoSettings> = {
  remote: true,
  async connect(settings, context) {
    const coordinator = new Coordinator(settings, context);
    /** The newest page of the statement that is being read. */
    let newest: Page | undefined;

    async function* pagesOf(sql: string): AsyncGenerator<Page, void> {
      let coming: Promise<Page> | undefined = coordinator.submit(sql);
      while (coming) {
        const page: Page = await coming;
        newest = page;
        if (page.error) {
          throw explainQueryError(page.error);
        }
        // Trino prepares the next page while this one is written.
        coming = page.nextUri ? coordinator.follow(page.nextUri) : undefined;
        coming?.catch(() => {});
        yield page;
      }
    }

    /** Reports what the last statement cost, however it ended. */
    function settle(): void {
      if (newest?.stats) {
        const { physicalInputBytes, cpuTimeMillis } = newest.stats;
        context.reportCost({
          bytesScanned: physicalInputBytes,
          computeMs: cpuTimeMillis,
        });
      }
      newest = undefined;
    }

    async function query(sql: string): Promise<RowsResult> {
      settle();
      const pages = pagesOf(toQuery(sql));
      let { value: first } = await pages.next();
      while (first && !first.columns) {
        ({ value: first } = await pages.next());
      }
      if (!first?.columns) {
        throw new SourceError('query_error', 'The query ended with no result');
      }
      const firstRows = first.data;
      const columns = first.columns.map(({ name, typeSignature }) => ({
        name,
        ...readType(typeSignature, name),
      }));
      const converted = [...columns.entries()].filter(([, c]) => c.convert);
      let count = 0;

      function convert(rows: NonNullable<Page['data']>): typeof rows {
        for (const [index, column] of converted) {
          for (const row of rows) {
            row[index] = read(column, row[index]);
          }
        }
        count += rows.length;
        return rows;
      }

      async function* batches(): RowsResult['batches'] {
        yield convert(firstRows ?? []);
        for await (const { data } of pages) {
          yield convert(data ?? []);
        }
      }
      return {
        type: 'rows',
        columns: columns.map(({ name, type }) => ({ name, type })),
        batches: batches(),
        // Trino gives no count of its own. It numbers the pages, so none can be skipped.
        rowCount: () =>
          newest?.stats?.state === 'FINISHED' ? count : undefined,
      };
    }

    let closed: Promise<void> | undefined;
    function close(): Promise<void> {
      context.signal.removeEventListener('abort', close);
      closed ??= coordinator.close(newest?.nextUri);
      settle();
      return closed;
    }
    context.signal.addEventListener('abort', close);

    // Trino has no sessions, so only a statement shows that the sign-in works.
    try {
      const pages = pagesOf('select 1');
      while (!(await pages.next()).done);
      newest = undefined;
    } catch (error) {
      await close();
      throw whileConnecting(error);
    }
    return { query, close };
  },
};
