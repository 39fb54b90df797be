import {
  formatDuration,
  MAX_CHECKS,
  type CheckKind,
  type CheckProposals,
  type Column,
} from 'backstage-plugin-data-refresh-common/internal';
import { sortBy, words } from 'lodash';
import { Document, visit } from 'yaml';
import { DAY, HOUR } from '../../platform/time';
import { DIALECTS } from '../../query/sources/dialects';
import type { Snapshot } from '../snapshots/Snapshot';
import { instantOf } from './kinds/freshness';
import { isTemporal } from './Subject';

const { identifier, string } = DIALECTS.duckdb;

const UNKNOWNS = [
  '',
  'unknown',
  'Unknown',
  'UNKNOWN',
  'n/a',
  'N/A',
  '(none)',
  '(not set)',
];
const MAX_CATEGORIES = 50;
/** Data that ends earlier than this, and than two of its usual pauses, is a closed period. */
const LIVE_WITHIN = 35 * DAY;
/** How the name of an integer ends if it identifies a row. Other integers are counts or amounts. */
const IDENTIFYING =
  /^(id|key|pk|code|no|nr|number|sku|zip|line|version|date|period|year|quarter|month|week|weekday|day|hour|minute)$/i;
/** Leaves room in a check's name for a number that tells it from another. */
const MAX_NAME_LENGTH = 90;

type Dataset = Pick<Snapshot, 'dataset' | 'columns' | 'rows'>;

/** The one row that the profile query gives. */
type Profile = Record<string, unknown>;

interface Proposal {
  name: string;
  description: string;
  dataset: string;
  kind: CheckKind;
  rule: unknown;
}

function mayIdentify(column: Column): boolean {
  if (/^(smallint|integer|bigint)$/.test(column.type)) {
    const parts = words(column.name);
    return /^id$/i.test(parts[0]) || IDENTIFYING.test(parts.at(-1) ?? '');
  }
  return isTemporal(column) || /^(text|uuid|boolean)$/.test(column.type);
}

function candidatesOf(
  columns: Column[],
): Record<'keys' | 'times' | 'labels', string[]> {
  const names = (test: (column: Column) => boolean, most: number): string[] =>
    columns
      // A definition cannot name a column with a space at either end.
      .filter(column => column.name === column.name.trim() && test(column))
      .slice(0, most)
      .map(({ name }) => name);
  return {
    keys: names(mayIdentify, 5),
    times: names(isTemporal, 3),
    labels: names(({ type }) => type === 'text', 5),
  };
}

/** The longest recent pause between a column's values, in hours: a night, a weekend or a month. */
function pauseSql(table: string, column: string): string {
  const hour = `date_trunc('hour', try_cast(${column} as timestamp))`;
  return `(select max(pause) from (
    select date_diff('hour', lag(moment) over (order by moment), moment) as pause
    from (select distinct ${hour} as moment from ${table}) where isfinite(moment)
    qualify date_diff('hour', moment, max(moment) over ()) < ${LIVE_WITHIN / HOUR}))`;
}

/** A query that finds all that `proposalsFor` goes by. */
export function profileSql(dataset: Dataset): string {
  const { keys, times, labels } = candidatesOf(dataset.columns);
  const table = identifier(dataset.dataset);
  const values = [
    'count(*) as total',
    ...keys.map(
      (_, i) =>
        `count(distinct row(${keys.slice(0, i + 1).map(identifier)})) as key_${i}`,
    ),
    ...times
      .map(identifier)
      .flatMap((cell, i) => [
        `max(${cell}) as time_${i}`,
        `${pauseSql(table, cell)} as pause_${i}`,
      ]),
    ...labels.map(identifier).flatMap((cell, i) => {
      const isUnknown = `${cell} in (${UNKNOWNS.map(string)})`;
      return [
        `approx_count_distinct(${cell}) as categories_${i}`,
        `count(*) filter (${cell} is null or ${isUnknown}) as unknown_${i}`,
        `list(distinct ${cell} order by ${cell}) filter (${isUnknown}) as values_${i}`,
      ];
    }),
  ];
  return `select ${values.join(', ')} from ${table}`;
}

/** Long enough for the present delay, and then for the longest pause before the next value. */
function freshnessLimit(age: number, pause: number): string {
  const unit = age < 6 * HOUR && pause < DAY ? 12 * HOUR : DAY;
  // Months differ in length, and a weekly load may come a day late.
  const slack = Math.floor(pause / (7 * DAY));
  return formatDuration(
    (Math.ceil(age / unit) + Math.ceil(pause / unit) + slack) * unit,
  );
}

/** A range for the row count. The most extreme runs are left out, as they may have been broken. */
function usualRows(counts: number[]): { min: number; max: number } | undefined {
  const sorted = sortBy(counts.filter(count => count > 0));
  const extremes = Math.ceil(Math.max(0, sorted.length - 2) / 10);
  return sorted.length > 0
    ? {
        min: Math.ceil(sorted[extremes] / 2),
        max: Math.floor(sorted[sorted.length - 1 - extremes] * 1.9),
      }
    : undefined;
}

/** Checks that the dataset passes while it is healthy, and would fail if it went wrong. */
export function proposalsFor(
  dataset: Dataset,
  profile: Profile,
  facts: { now: number; timezone: string; rowCounts: number[] },
): Proposal[] {
  const { now, timezone, rowCounts } = facts;
  const { rows } = dataset;
  const proposals: Proposal[] = [];
  const propose = (
    kind: CheckKind,
    subject: string,
    description: string,
    rule: unknown,
  ): void => {
    const name = `${dataset.dataset}-${subject}`
      .replace(/[\s\p{Cc}]+/gu, '-')
      .slice(0, MAX_NAME_LENGTH);
    proposals.push({ name, description, dataset: dataset.dataset, kind, rule });
  };

  const range = usualRows(rowCounts);
  // Nothing else is learned from a run that looks broken.
  const looksHealthy = range && rows >= range.min && rows <= range.max;
  const { keys, times, labels } = candidatesOf(
    looksHealthy ? dataset.columns : [],
  );

  // Keys come first in a result, so the shortest unique run of columns is the grain.
  const last = keys.findIndex((_, i) => Number(profile[`key_${i}`]) === rows);
  if (rows > 1 && last !== -1) {
    const grain = keys.slice(0, last + 1);
    propose('grain', 'grain', `One row for each ${grain.join(' and ')}`, grain);
  }

  const [newest] = times
    .map((column, i) => ({
      column,
      age: now - instantOf(profile[`time_${i}`], timezone),
      pause: Number(profile[`pause_${i}`]) * HOUR,
    }))
    // One value alone does not say how often new ones come.
    .filter(
      ({ age, pause }) =>
        pause > 0 && age >= 0 && age < Math.max(LIVE_WITHIN, 2 * pause),
    );
  if (newest) {
    const within = freshnessLimit(newest.age, newest.pause);
    const { column } = newest;
    propose('freshness', 'fresh', `New ${column} values keep arriving`, {
      column,
      within,
    });
  }

  labels.forEach((column, i) => {
    const limit = Math.max(
      2,
      Math.ceil((150 * Number(profile[`unknown_${i}`])) / rows),
    );
    if (Number(profile[`categories_${i}`]) <= MAX_CATEGORIES && limit < 75) {
      const values = profile[`values_${i}`] ?? undefined;
      propose('unknown', `${column}-known`, `${column} is rarely missing`, {
        column,
        values,
        max: `${limit}%`,
      });
    }
  });

  if (range) {
    const runs =
      rowCounts.length === 1 ? 'one run' : `${rowCounts.length} runs`;
    const description = `The row count neither halves nor doubles, going by ${runs}`;
    propose('rows', 'rows', description, range);
  }
  return proposals;
}

/** Numbers the names that would clash, as those for the columns `a b` and `a-b` do. */
function withDistinctNames(proposals: Proposal[]): Proposal[] {
  const taken = new Set<string>();
  return proposals.map(proposal => {
    let { name } = proposal;
    for (let number = 2; taken.has(name.toLowerCase()); number++) {
      name = `${proposal.name}-${number}`;
    }
    taken.add(name.toLowerCase());
    return { ...proposal, name };
  });
}

export function presentProposals(all: Proposal[]): CheckProposals {
  const proposals = withDistinctNames(all.slice(0, MAX_CHECKS));
  const checks = proposals.map(({ kind, rule, ...keys }) => ({
    ...keys,
    [kind]: rule,
  }));
  const document = new Document({ checks });
  // Each rule on one line, as people write them.
  visit(document, {
    Collection(_, node, path) {
      node.flow = path.length > 5;
    },
  });
  return {
    items: proposals.map(({ name, kind, description }) => ({
      name,
      kind,
      description,
    })),
    yaml: checks.length > 0 ? document.toString({ lineWidth: 0 }) : '',
  };
}
