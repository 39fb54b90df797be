import { Database } from '../rig/Database';
import type { Figure } from './Figure';
import { idleSweep } from './idleSweep';
import { populate } from './populate';
import { createSales, ROWS_A_DASHBOARD } from './sales';
import { readFigures, timeReads, type ReadTimes } from './timeReads';

async function measure(
  source: Database,
  size: number,
): Promise<{ policies: Record<string, ReadTimes>; sweep: number }> {
  await using company = await populate(source, size);
  return {
    sweep: await idleSweep(company),
    policies: {
      'allow-all': await timeReads(company, false),
      conditional: await timeReads(company, true),
    },
  };
}

/** Reads and the idle sweep, in a large company and in one a tenth of its size. */
export async function* reads(size: number): AsyncIterable<Figure> {
  await using source = await Database.create('source');
  await createSales(source, 'sales', size * ROWS_A_DASHBOARD);
  const small = await measure(source, size / 10);
  const large = await measure(source, size);
  const beside = `${size / 10} dashboards`;

  for (const [policy, { steady, first }] of Object.entries(large.policies)) {
    const setting = `${policy} policy`;
    const smaller = readFigures(small.policies[policy].steady, setting);
    for (const [index, figure] of readFigures(steady, setting).entries()) {
      yield figure;
      yield {
        ...figure,
        beside,
        baseline: smaller[index].value,
        target: undefined,
      };
    }
    yield {
      unit: 'ms',
      beside: 'an empty route',
      baseline: steady.empty,
      name: `summary that asks the ${policy} policy, median`,
      value: first,
    };
  }
  yield {
    name: `Idle sweep, ${size} dashboards`,
    unit: 'ms',
    value: large.sweep,
    beside,
    baseline: small.sweep,
    target: 1.5,
  };
}
