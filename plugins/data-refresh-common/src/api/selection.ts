import { z } from 'zod';

/** The operators that take no value. */
const NULL_OPERATORS = ['null', 'notNull'] as const;

export const FILTER_OPERATORS = [
  'eq',
  'ne',
  'contains',
  'gt',
  'ge',
  'lt',
  'le',
  ...NULL_OPERATORS,
] as const;
export type FilterOperator = (typeof FILTER_OPERATORS)[number];

export const MAX_ROW_FILTERS = 20;
export const MAX_FILTER_LENGTH = 500;

/** A condition on one column of a dataset. */
export interface RowFilter {
  column: string;
  operator: FilterOperator;
  /** Empty for `null` and `notNull`. */
  value: string;
}

export interface RowSort {
  column: string;
  descending: boolean;
}

const FILTER = /^(?:"((?:[^"]|"")*)"|([^:]+)):(\w+)(?::([^]*))?$/;

export function takesValue(operator: FilterOperator): boolean {
  return !NULL_OPERATORS.some(each => each === operator);
}

/** Reads `column:operator:value`. A column with a colon in its name is in double quotes. */
export function parseRowFilter(text: string): RowFilter | undefined {
  const [, quoted, bare, name, value] = FILTER.exec(text) ?? [];
  const operator = FILTER_OPERATORS.find(each => each === name);
  return operator && takesValue(operator) === (value !== undefined)
    ? {
        column: bare ?? quoted.replaceAll('""', '"'),
        operator,
        value: value ?? '',
      }
    : undefined;
}

export function formatRowFilter(filter: RowFilter): string {
  const { column, operator, value } = filter;
  const name = /[:"]/.test(column)
    ? `"${column.replaceAll('"', '""')}"`
    : column;
  return [name, operator, ...(takesValue(operator) ? [value] : [])].join(':');
}

/** Reads `column`, `column:asc` or `column:desc`. */
export function parseRowSort(text: string): RowSort {
  return {
    column: text.replace(/:(asc|desc)$/, ''),
    descending: text.endsWith(':desc'),
  };
}

export function formatRowSort({ column, descending }: RowSort): string {
  return `${column}:${descending ? 'desc' : 'asc'}`;
}

/** A parameter that may be repeated. A comma is part of its value. */
function repeated(item: z.ZodString) {
  return z
    .preprocess(given => [given].flat(), z.array(item).max(MAX_ROW_FILTERS))
    .optional();
}

/** The parameters that choose and order a dataset's rows. */
export const rowSelectionSchema = z.strictObject({
  sort: repeated(z.string()).describe('`column`, or `column:desc`'),
  filter: repeated(
    z
      .string()
      .max(2 * MAX_FILTER_LENGTH)
      .refine(
        parseRowFilter,
        `Expected column:operator:value, column:null or column:notNull. The operators are ${FILTER_OPERATORS.filter(takesValue).join(', ')}.`,
      ),
  ).describe(
    `\`column:operator:value\`, with one of ${FILTER_OPERATORS.join(', ')}. A row must pass every filter`,
  ),
  search: z
    .string()
    .max(200)
    .optional()
    .describe('In any column: part of a text or a date, or a number in full'),
});
export type RowSelection = z.infer<typeof rowSelectionSchema>;
