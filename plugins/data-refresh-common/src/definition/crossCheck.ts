import type { z } from 'zod';
import { readsData } from './Check';
import { PUSH, type Definition } from './Definition';
import { quote, unknownName } from './suggest';
import { checkOfTable } from './tablesSchema';

/** Reports what is wrong between keys that are each right by themselves. */
export function crossCheck(
  definition: Definition,
  context: z.RefinementCtx,
): void {
  if (context.issues.length) {
    return;
  }
  const { source, datasets, target, trigger, schedule, deadline } = definition;
  const { checks, tables = [], monitors } = definition;
  const names = datasets.map(({ name }) => name);
  const report = (path: PropertyKey[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });

  const outside = source === PUSH || target !== undefined;
  if (outside && names.length > 0) {
    report(
      ['datasets'],
      'A dashboard that refreshes elsewhere has no datasets.',
    );
  }
  if (trigger && (!target || source === PUSH || schedule === 'manual')) {
    report(
      ['trigger'],
      'It starts runs in a watched tool, so it needs a target and a schedule.',
    );
  }

  if (
    deadline &&
    deadline !== 'schedule' &&
    (source !== PUSH || schedule !== 'manual')
  ) {
    report(
      ['deadline'],
      `With deadline: ${deadline}, write source: push and no schedule.`,
    );
  }

  // A run that neither reads nor checks anything could only ever be green.
  const checksSource =
    checks.some(({ rule }) => rule.kind !== 'maxAge') ||
    (tables.length > 0 && monitors !== 'off');
  if (names.length === 0 && !checksSource && !outside) {
    report(
      ['datasets'],
      'A value is required, unless there is a target, a check on a source, or a table with its monitors on.',
    );
  }

  tables.forEach((table, index) => {
    const { name } = checkOfTable(table);
    if (checks.some(check => check.name === name)) {
      report(
        ['tables', index],
        `Its check is named ${quote(name)}. Rename the other one.`,
      );
    }
    if (outside && table.source === undefined) {
      report(
        ['tables', index],
        `A dashboard that refreshes elsewhere must say where a table is: { name: ${table.name}, source: <its warehouse> }.`,
      );
    }
  });

  checks.forEach((check, index) => {
    const path = ['checks', index];
    if (check.dataset !== undefined && !names.includes(check.dataset)) {
      report(
        [...path, 'dataset'],
        unknownName('dataset', check.dataset, names),
      );
    } else if (
      readsData(check) &&
      names.length === 0 &&
      !(outside && check.rule.kind === 'rows')
    ) {
      report(path, `A ${check.rule.kind} check needs datasets to judge.`);
    }
    if (deadline === 'upstream' && check.rule.kind === 'maxAge') {
      report(
        path,
        'This dashboard takes its age from what it reads. Put the maxAge check on that upstream.',
      );
    }
    if (outside && check.blocking) {
      report(
        [...path, 'blocking'],
        'A refresh that runs elsewhere cannot be blocked.',
      );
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
