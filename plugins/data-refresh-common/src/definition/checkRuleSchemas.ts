import { z } from 'zod';
import type { CheckKind, CheckRule } from './Check';
import { durationSchema } from './durationSchema';
import { numberSchema, shareSchema } from './numberSchemas';
import { timezoneSchema } from './timezoneSchema';
import { arrayOf, listOf, mapping, oneOf, text } from './typed';

type Fields<Kind> = Omit<Extract<CheckRule, { kind: Kind }>, 'kind'>;

const bounds = { min: numberSchema.optional(), max: numberSchema.optional() };

function isRange(
  { min, max }: { min?: number; max?: number },
  context: z.RefinementCtx,
): void {
  if (min === undefined && max === undefined) {
    context.addIssue('Expected min, max or both. Without them it cannot fail.');
  } else if ((min ?? -Infinity) > (max ?? Infinity)) {
    context.addIssue('min is above max.');
  }
}

/** Columns in a list, or in one text with commas. */
const columns = z.union([
  arrayOf(text),
  text.transform(names => names.split(',').map(name => name.trim())),
]);

const within = durationSchema('1s').transform(length => ({ within: length }));

/** The schema of the key that gives each kind of check its name. */
export const checkRuleSchemas: {
  [Kind in CheckKind]: z.ZodType<Fields<Kind>>;
} = {
  sql: text.transform(sql => ({ sql })),
  exists: text.transform(sql => ({ sql })),
  threshold: mapping({ sql: text, ...bounds }).superRefine(isRange),
  freshness: mapping({
    column: text,
    within: durationSchema('1s'),
    timezone: timezoneSchema.optional(),
  }),
  volume: mapping({
    column: text,
    weeks: numberSchema
      .refine(
        weeks => Number.isInteger(weeks) && weeks >= 1 && weeks <= 52,
        'Expected a whole number from 1 to 52.',
      )
      .default(4),
    min: shareSchema(10).default(0.6),
    max: shareSchema(100).default(1.6),
    timezone: timezoneSchema.optional(),
  }).superRefine(isRange),
  anomaly: mapping({
    column: text,
    measure: text.default('count(*)'),
    per: oneOf('period', ['day', 'hour'] as const).default('day'),
    by: text.optional(),
    timezone: timezoneSchema.optional(),
  }),
  grain: columns
    .refine(names => names.length > 0, 'Expected at least one column.')
    .transform(names => ({ columns: [...new Set(names)] })),
  unknown: mapping({
    column: text,
    values: listOf(z.union([z.boolean(), z.number(), z.null(), z.string()]))
      // NULL always counts as unknown.
      .transform(values => values.filter(value => value !== null))
      .default([]),
    max: shareSchema(1)
      .refine(max => max < 1, 'Must be under 100%, or it cannot fail.')
      .default(0.02),
  }),
  reconcile: mapping({
    sql: text,
    against: mapping({ sql: text, source: text.optional() }),
    by: columns.default([]),
    tolerance: shareSchema(1).default(0.01),
  }),
  rows: mapping(bounds).superRefine(isRange),
  changesWithin: within,
  maxAge: within,
};
