import {
  MockServer,
  type MockReply,
  type MockRequest,
} from 'backstage-plugin-data-refresh-node/testUtils';

const COLUMNS = [
  {
    name: 'n',
    type: 'bigint',
    typeSignature: { rawType: 'bigint', arguments: [] },
  },
];

/** What a page holds besides its id and link. `data` is JSON, so that it can hold any integer. */
export interface MockPage {
  data?: string;
  state?: string;
  error?: { errorName: string; message: string };
  /** Sent, one for each request, before the page itself. */
  before?: MockReply[];
}

/** Answers `select 1`, and any other statement with `pages`, of one `bigint` column. */
export class TrinoMock extends MockServer {
  pages: MockPage[] = [];
  signIn: MockPage[] = [{ data: '[[1]]' }];

  protected answer({ method, path, body }: MockRequest): MockReply {
    // Behind a load balancer, Trino may name an address that is not the client's.
    const link = (id: string, index: number) =>
      `http://127.0.0.1:1/v1/statement/executing/${id}/${index}`;
    if (method === 'POST') {
      const id = body === 'select 1' ? 'signIn' : 'query';
      return { json: { id, nextUri: link(id, 0), stats: { state: 'QUEUED' } } };
    }
    if (method === 'DELETE') {
      return { status: 204 };
    }
    const [id, position] = path.split('/').slice(-2);
    const pages = id === 'query' ? this.pages : this.signIn;
    const done = Number(position) + 1;
    const isLast = done === pages.length;
    const { data, error, before, state } = pages[done - 1];
    const rest = JSON.stringify({
      id,
      error,
      columns: data && COLUMNS,
      nextUri: isLast ? undefined : link(id, done),
      stats: {
        state: state ?? (isLast ? 'FINISHED' : 'RUNNING'),
        cpuTimeMillis: 10 * done,
        physicalInputBytes: 100 * done,
      },
    });
    return (
      before?.shift() ?? {
        text: data ? `{"data":${data},${rest.slice(1)}` : rest,
      }
    );
  }
}
