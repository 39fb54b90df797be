import { z } from 'zod';
import { followsUpstream } from '../schedule/Schedule';
import { checkAlertsSchema } from './alertsSchema';
import {
  CHECK_KINDS,
  CHECK_SEVERITIES,
  readsData,
  type Check,
  type CheckRule,
} from './Check';
import { checkRuleSchemas } from './checkRuleSchemas';
import type { DefinitionContext } from './Definition';
import { scheduleInputSchema } from './scheduleInputSchema';
import { flag, listOf, mapping, namedList, oneOf, refuse, text } from './typed';

export const MAX_CHECKS = 100;

/** The kinds whose SQL is written for the author. */
const GENERATED_KINDS: readonly CheckRule['kind'][] = [
  'freshness',
  'volume',
  'anomaly',
  'grain',
  'unknown',
];

/** A key that would have no effect on a check, or contradicts another. */
function misplacedKey(check: Check): [keyof Check, string] | undefined {
  const { kind } = check.rule;
  const generated = GENERATED_KINDS.includes(kind);
  const onSource = !readsData(check) && kind !== 'maxAge';
  const { schedule } = check;

  const faults: [unknown, keyof Check, string][] = [
    [
      generated && !check.dataset && !check.table,
      'dataset',
      `${kind === 'anomaly' ? 'An' : 'A'} ${kind} check needs a dataset or a table to read.`,
    ],
    [
      check.table && check.dataset,
      'table',
      'Name a dataset or a table, not both.',
    ],
    [
      check.table && !generated,
      'table',
      `Only ${GENERATED_KINDS.join(', ')} checks take a table.`,
    ],
    [
      check.where && !generated,
      'where',
      `Only ${GENERATED_KINDS.join(', ')} checks take a where.`,
    ],
    [check.source && !onSource, 'source', 'This check reads no source.'],
    [
      check.dataset && kind === 'maxAge',
      'dataset',
      'maxAge is about the whole dashboard.',
    ],
    [
      schedule && !onSource,
      'schedule',
      'Only a check on a source can have its own schedule.',
    ],
    [
      schedule === 'manual' || followsUpstream(schedule),
      'schedule',
      'Expected every, times or cron. Without a schedule, a check goes with each run.',
    ],
    [
      check.blocking && schedule,
      'blocking',
      'A check on its own schedule is part of no run, so it cannot block one.',
    ],
    [
      check.blocking && kind === 'maxAge',
      'blocking',
      'maxAge cannot block: a new run is what mends it.',
    ],
  ];
  const [, key, message] = faults.find(([applies]) => applies) ?? [];
  return key && [key, message!];
}

function checkSchema({
  namespace,
  timezone,
}: DefinitionContext): z.ZodType<Check> {
  const rules = z.object(checkRuleSchemas).partial().shape;
  return mapping({
    name: text.regex(
      /^\P{Cc}{0,100}$/u,
      'Expected one line of up to 100 characters.',
    ),
    description: text.optional(),
    severity: oneOf('severity', CHECK_SEVERITIES).default('error'),
    blocking: flag.default(false),
    covers: listOf(text).default([]),
    dataset: text.optional(),
    source: text.optional(),
    table: text.optional(),
    where: text.optional(),
    schedule: scheduleInputSchema(timezone).optional(),
    alerts: checkAlertsSchema(namespace).optional(),
    showRows: flag.optional(),
    ...rules,
  }).transform((fields, context) => {
    const kinds = CHECK_KINDS.filter(kind => fields[kind]);
    if (context.issues.length) {
      return z.NEVER;
    }
    if (kinds.length !== 1) {
      return refuse(
        context,
        kinds.length
          ? `A check is of one kind, and this has ${kinds.join(' and ')}.`
          : `Expected one of ${CHECK_KINDS.join(', ')}.`,
      );
    }

    const [kind] = kinds;
    const { [kind]: rule, ...shared } = fields;
    const check = { ...shared, rule: { kind, ...rule } as CheckRule } as Check;
    const misplaced = misplacedKey(check);
    return misplaced ? refuse(context, misplaced[1], [misplaced[0]]) : check;
  });
}

export function checksSchema(context: DefinitionContext): z.ZodType<Check[]> {
  return namedList('check', MAX_CHECKS, checkSchema(context));
}
