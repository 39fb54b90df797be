import { alert, manyRows, oversized } from './__testUtils__/messages';
import { formatBody, formatEvidence } from './formatMessage';

describe('formatEvidence', () => {
  it('writes a table', () => {
    expect(formatEvidence(alert, 3000)).toBe(
      '2 rows:\nmonth | n\n2027-02 | 2\nNULL | 3',
    );
  });

  it.each([
    [3000, '10 of 400 rows:', 10],
    [300, '3 of 400 rows:', 3],
    [50, '400 rows, not shown', 0],
  ])(
    'drops whole rows to fit %i, and keeps the total',
    (limit, caption, count) => {
      const [first, , ...rows] = formatEvidence(manyRows, limit).split('\n');

      expect(first).toBe(caption);
      expect(rows).toEqual(Array(count).fill('x'.repeat(80)));
    },
  );
});

describe('formatBody', () => {
  it('cuts the lines and the rows, and keeps the links whole', () => {
    const links = [
      { title: 'Runbook', url: 'https://example.com/'.padEnd(1000, 'x') },
    ];
    const body = formatBody({ ...oversized, links }, 3000);
    expect(body).toContain(`\nRunbook: ${links[0].url}\n`);
    expect(body.length).toBeLessThanOrEqual(3000);
  });
});
