import type { z } from 'zod';
import { readsData } from './Check';
import type { Definition } from './Definition';
import { unknownName } from './suggest';

/** Reports what is wrong between keys that are each right by themselves. */
export function crossCheck(
  { datasets, checks }: Definition,
  context: z.RefinementCtx,
): void {
  if (context.issues.length) {
    return;
  }
  const names = datasets.map(({ name }) => name);
  const report = (path: PropertyKey[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });

  // A run that neither reads nor checks anything could only ever be green.
  const checksSource = checks.some(({ rule }) => rule.kind !== 'maxAge');
  if (names.length === 0 && !checksSource) {
    report(
      ['datasets'],
      'A value is required, unless there are checks on a source.',
    );
  }

  checks.forEach((check, index) => {
    const path = ['checks', index];
    if (check.dataset !== undefined && !names.includes(check.dataset)) {
      report(
        [...path, 'dataset'],
        unknownName('dataset', check.dataset, names),
      );
    } else if (readsData(check) && names.length === 0) {
      report(path, `A ${check.rule.kind} check needs datasets to judge.`);
    }
    check.covers.forEach((column, position) => {
      const [dataset, rest] = column.split(/\.(.+)/);
      if (!rest || !names.includes(dataset)) {
        report(
          [...path, 'covers', position],
          rest
            ? unknownName('dataset', dataset, names)
            : 'Expected dataset.column.',
        );
      }
    });
  });
}
