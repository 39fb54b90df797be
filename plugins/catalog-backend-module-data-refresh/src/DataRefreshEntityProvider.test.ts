import { mockServices } from '@backstage/backend-test-utils';
import { DISCOVERY_TOPIC } from 'backstage-plugin-data-refresh-common/internal';
import { DataRefreshEntityProvider } from './DataRefreshEntityProvider';

const entity = { kind: 'Resource', metadata: { name: 'orders' } };
const projects = [{ location: 'data-refresh:shop', entities: [entity] }];

describe('the entity provider', () => {
  afterEach(() => jest.restoreAllMocks());

  it('applies a revision once in ten minutes, and nothing while the backend fails', async () => {
    const now = jest.spyOn(Date, 'now').mockReturnValue(1e12);
    const fetch = jest.spyOn(global, 'fetch').mockImplementation(async url =>
      Response.json({
        revision: 'r1',
        projects: url.endsWith('unless=r1') ? null : projects,
      }),
    );
    const events = mockServices.events();
    const applyMutation = jest.fn();
    await new DataRefreshEntityProvider({
      auth: mockServices.auth(),
      discovery: mockServices.discovery(),
      events,
      logger: mockServices.logger.mock(),
      scheduler: mockServices.scheduler.mock(),
    }).connect({ applyMutation });
    const appliedAfterEvent = async () => {
      applyMutation.mockClear();
      await events.publish({ topic: DISCOVERY_TOPIC, eventPayload: {} });
      return applyMutation.mock.calls.flat();
    };
    const all = [
      {
        type: 'full',
        entities: [{ entity, locationKey: 'data-refresh:shop' }],
      },
    ];

    fetch.mockResolvedValueOnce(new Response('', { status: 503 }));
    expect(await appliedAfterEvent()).toEqual([]);
    applyMutation.mockRejectedValueOnce(new Error('The database is down'));
    expect(await appliedAfterEvent()).toEqual(all);
    expect(await appliedAfterEvent()).toEqual(all);
    expect(await appliedAfterEvent()).toEqual([]);
    now.mockReturnValue(1e12 + 600_000);
    expect(await appliedAfterEvent()).toEqual(all);
  });
});
