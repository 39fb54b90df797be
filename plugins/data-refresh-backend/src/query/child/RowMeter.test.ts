import fc from 'fast-check';
import { RowMeter } from './RowMeter';

describe('RowMeter', () => {
  it('measures rows wherever the chunks are cut', () => {
    const cell = fc.string({ unit: fc.constantFrom('a', 'é', '"', '\n', ',') });
    fc.assert(
      fc.property(
        fc.array(cell),
        fc.integer({ min: 1, max: 9 }),
        (cells, step) => {
          const rows = cells.map(text =>
            Buffer.from(`1,"${text.replaceAll('"', '""')}"\n`),
          );
          const csv = Buffer.concat(rows);
          const meter = new RowMeter();
          for (let start = 0; start < csv.length; start += step) {
            meter.add(csv.subarray(start, start + step));
          }

          expect(meter).toMatchObject({
            rows: rows.length,
            longestRow: Math.max(0, ...rows.map(row => row.length)),
            hasQuotedLineBreak: cells.some(text => text.includes('\n')),
          });
        },
      ),
      { seed: 1 },
    );
  });
});
