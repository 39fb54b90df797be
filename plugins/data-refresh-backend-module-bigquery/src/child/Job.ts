import { randomUUID } from 'node:crypto';
import type { JobMetadata, QueryRowsResponse } from '@google-cloud/bigquery';
import type {
  Limit,
  QueryCost,
  RowsResult,
} from 'backstage-plugin-data-refresh-node/driver';
import type { Api } from './Api';
import { explainFailure } from './explainError';
import { readField, readRecord } from './readField';

type Page = NonNullable<QueryRowsResponse[2]>;

/** How long BigQuery may hold a request for a result that is not ready. */
const POLL_MS = 10_000;

function toNumber(digits: string | undefined): number | undefined {
  return digits === undefined ? undefined : Number(digits);
}

/** A query that BigQuery runs. Its id is ours, so a repeated request starts no second one. */
export class Job {
  private readonly id = `data_refresh_${randomUUID()}`;
  private readonly created: Promise<unknown>;
  private finished?: JobMetadata;

  constructor(
    private readonly api: Api,
    configuration: JobMetadata['configuration'],
    private readonly reference: JobMetadata['jobReference'],
  ) {
    const json = {
      configuration,
      jobReference: { ...reference, jobId: this.id },
    };
    this.created = api({ method: 'POST', uri: '/jobs', json }).catch(error => {
      if (error.code !== 'DUPLICATE') {
        throw error;
      }
    });
  }

  async read(limit: Limit): Promise<RowsResult> {
    await limit(this.created);
    let page: Page;
    do {
      page = await limit(this.getPage());
    } while (!page.jobComplete);

    this.finished = await limit(this.call<JobMetadata>(`/jobs/${this.id}`));
    const failure = this.finished.status?.errorResult;
    if (failure) {
      throw explainFailure(failure);
    }

    const fields = page.schema!.fields!.map(readField);
    const total = toNumber(page.totalRows);
    const getPage = (token: string): Promise<Page> =>
      limit(this.getPage(token));
    async function* batches(): RowsResult['batches'] {
      for (;;) {
        yield (page.rows ?? []).map(row => readRecord(fields, row));
        if (!page.pageToken) {
          return;
        }
        page = await getPage(page.pageToken);
      }
    }
    return {
      type: 'rows',
      columns: fields.map(({ name, type }) => ({ name, type })),
      batches: batches(),
      rowCount: () => total,
    };
  }

  /** Stops the job if it may still be running, and gives what it has cost. */
  async end(): Promise<QueryCost> {
    // A job whose request failed may exist all the same.
    await this.created.catch(() => {});
    const job =
      this.finished ??
      (
        await this.call<{ job?: JobMetadata }>(
          `/jobs/${this.id}/cancel`,
          'POST',
        )
      ).job;
    const query = job?.statistics?.query;
    return {
      bytesScanned: toNumber(query?.totalBytesProcessed),
      bytesBilled: toNumber(query?.totalBytesBilled),
      computeMs: toNumber(query?.totalSlotMs),
    };
  }

  private getPage(pageToken?: string): Promise<Page> {
    return this.call(`/queries/${this.id}`, 'GET', {
      timeoutMs: POLL_MS,
      'formatOptions.useInt64Timestamp': true,
      ...(pageToken && { pageToken }),
    });
  }

  private call<TReply>(uri: string, method = 'GET', qs = {}): Promise<TReply> {
    const location = this.reference?.location;
    return this.api({
      method,
      uri,
      qs: { ...qs, ...(location && { location }) },
    });
  }
}
