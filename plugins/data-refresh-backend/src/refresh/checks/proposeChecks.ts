import {
  formatDuration,
  type CheckKind,
  type CheckProposals,
  type Column,
} from 'backstage-plugin-data-refresh-common';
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
/** Data that ends earlier than this is a closed period, and not late. */
const LIVE_WITHIN = 35 * DAY;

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

function candidatesOf({
  columns,
}: Dataset): Record<'keys' | 'times' | 'labels', string[]> {
  const names = (test: (column: Column) => boolean, most: number): string[] =>
    columns
      .filter(test)
      .slice(0, most)
      .map(({ name }) => name);
  return {
    keys: names(
      c =>
        isTemporal(c) ||
        /^(text|uuid|boolean|smallint|integer|bigint)$/.test(c.type),
      5,
    ),
    times: names(isTemporal, 3),
    labels: names(({ type }) => type === 'text', 5),
  };
}

/** One pass over a dataset that finds all that `proposalsFor` goes by. */
export function profileSql(dataset: Dataset): string {
  const { keys, times, labels } = candidatesOf(dataset);
  const values = [
    'count(*) as total',
    ...keys.map(
      (_, i) =>
        `count(distinct row(${keys.slice(0, i + 1).map(identifier)})) as key_${i}`,
    ),
    ...times.map((name, i) => `max(${identifier(name)}) as time_${i}`),
    ...labels.map(identifier).flatMap((cell, i) => {
      const isUnknown = `${cell} in (${UNKNOWNS.map(string)})`;
      return [
        `approx_count_distinct(${cell}) as categories_${i}`,
        `count(*) filter (${cell} is null or ${isUnknown}) as unknown_${i}`,
        `list(distinct ${cell} order by ${cell}) filter (${isUnknown}) as values_${i}`,
      ];
    }),
  ];
  return `select ${values.join(', ')} from ${identifier(dataset.dataset)}`;
}

/** Checks that the dataset passes now, and would fail if it went wrong. */
export function proposalsFor(
  dataset: Dataset,
  profile: Profile,
  { now, timezone }: { now: number; timezone: string },
): Proposal[] {
  const { keys, times, labels } = candidatesOf(dataset);
  const { rows } = dataset;
  const proposals: Proposal[] = [];
  const propose = (
    kind: CheckKind,
    subject: string,
    description: string,
    rule: unknown,
  ): void => {
    const name = `${dataset.dataset}-${subject}`
      .replace(/\s+/g, '-')
      .slice(0, 100);
    proposals.push({ name, description, dataset: dataset.dataset, kind, rule });
  };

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
    }))
    .filter(({ age }) => age >= 0 && age < LIVE_WITHIN);
  if (newest) {
    const unit = newest.age < 6 * HOUR ? 12 * HOUR : DAY;
    const within = formatDuration((Math.ceil(newest.age / unit) + 1) * unit);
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

  if (rows > 0) {
    const range = { min: Math.ceil(rows / 2), max: Math.floor(rows * 1.9) };
    propose('rows', 'rows', 'The row count neither halves nor doubles', range);
  }
  return proposals;
}

export function presentProposals(proposals: Proposal[]): CheckProposals {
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
