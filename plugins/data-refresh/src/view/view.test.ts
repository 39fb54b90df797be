import { VERDICTS } from 'backstage-plugin-data-refresh-common';
import fc from 'fast-check';
import { changeView, parseView, tableOf } from './view';

describe('the view in the URL', () => {
  it('leaves out what a mistyped URL gets wrong', () => {
    const params = new URLSearchParams(
      'tab=plans&sort=up&verdict=failing,gone&verdict=stale&mine=no&section=x',
    );
    expect(parseView(params)).toMatchObject({
      tab: 'dashboards',
      sort: 'problems',
      verdict: ['failing', 'stale'],
      mine: false,
      section: 'checks',
    });
  });

  it("omits defaults, and keeps parameters that are not the plugin's", () => {
    const current = new URLSearchParams('theme=dark&tab=history&mine=true');
    expect(String(changeView(current, tableOf({ verdict: ['stale'] })))).toBe(
      'theme=dark&verdict=stale',
    );
  });

  it('reads back whatever was written', () => {
    const changes = fc.record({
      search: fc.string({ unit: 'grapheme' }),
      verdict: fc.subarray([...VERDICTS]),
      owner: fc.subarray(['group:default/a', 'user:other/b']),
      mine: fc.boolean(),
      cursor: fc.array(fc.string()),
    });
    fc.assert(
      fc.property(changes, change => {
        const query = String(changeView(new URLSearchParams(), change));
        expect(parseView(new URLSearchParams(query))).toMatchObject(change);
      }),
      { seed: 1 },
    );
  });
});
