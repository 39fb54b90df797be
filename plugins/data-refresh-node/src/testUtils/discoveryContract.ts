/* eslint-disable jest/no-export -- each module's own tests run this suite */
import type { Listing } from '../Listing';
import type { MockServer } from './MockServer';

/**
 * What the backend relies on in every `discover`. The tool has at least one
 * item.
 *
 * @public
 */
export function describeDiscoveryContract<TThing>(options: {
  mock(): MockServer;
  /** In a new session, so that each listing makes the same requests. */
  prepare(): Promise<() => Promise<Listing>>;
  add(title: string): TThing;
  rename(thing: TThing, title: string): void;
}): void {
  describe('its listing', () => {
    const discover = async () => (await options.prepare())();

    it('is complete beyond the first page, and the same each time', async () => {
      const before = (await discover()).items.length;
      for (let nth = 0; nth < 105; nth++) {
        options.add('Twin');
      }
      const listing = await discover();
      expect(listing.complete).toBe(true);
      expect(new Set(listing.items.map(({ id }) => id)).size).toBe(
        before + 105,
      );
      expect(await discover()).toEqual(listing);
    });

    it('keeps an id through a rename', async () => {
      const idOf = async (title: string) =>
        (await discover()).items.find(item => item.title === title)!.id;
      const thing = options.add('Before');
      const id = await idOf('Before');
      options.rename(thing, 'After');
      expect(await idOf('After')).toBe(id);
    });

    it.each([
      ['403', { status: 403 }],
      ['404', { status: 404 }],
      ['503', { status: 503, text: '<h1>Down</h1>' }],
      ['HTML', { text: '<h1>Sign in</h1>' }],
      ['an empty object', { json: {} }],
    ])('loses nothing in silence when any request gets %s', async (_, bad) => {
      const mock = options.mock();
      const first = await options.prepare();
      mock.requests.length = 0;
      const whole = await first();
      const count = mock.requests.length;
      expect(whole.items).not.toEqual([]);

      const silent = [];
      for (let nth = 0; nth < count; nth++) {
        const list = await options.prepare();
        mock.script(...Array<undefined>(nth), bad);
        const listing = await list().catch((error: Error) => {
          if (error.name !== 'ToolError') {
            throw error;
          }
        });
        for (const item of listing?.complete ? whole.items : []) {
          const found = listing!.items.find(({ id }) => id === item.id);
          const [was, is] = [item, found].map(each =>
            JSON.stringify([each?.id, each?.reads, each?.readsTables]),
          );
          if (was !== is && !found?.unknownReads) {
            silent.push({ nth, item, found });
          }
        }
      }
      expect(silent).toEqual([]);
    });
  });
}
