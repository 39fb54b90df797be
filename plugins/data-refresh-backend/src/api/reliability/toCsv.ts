import {
  TIME_KINDS,
  type Reliability,
  type ReliabilityItem,
  type ReliabilityOutcome,
} from 'backstage-plugin-data-refresh-common/internal';
import { snakeCase } from 'lodash';
import { SECOND } from '../../platform/time';
import { inertText } from '../../query/child/export/inertText';

type Cell = string | number | null;

function seconds(millis: number | null | undefined): number | null {
  return typeof millis === 'number' ? millis / SECOND : null;
}

function outcomeCells(outcome: ReliabilityOutcome): Cell[] {
  return [
    outcome.trusted,
    outcome.incidents,
    seconds(outcome.timeToAcknowledge),
    seconds(outcome.timeToRecover),
  ];
}

const OUTCOME = [
  'trusted',
  'incidents',
  'seconds_to_acknowledge',
  'seconds_to_recover',
];

const HEADER = [
  ...['entity_ref', 'title', 'type', 'owner', 'tier', 'from', 'to'],
  ...OUTCOME,
  ...TIME_KINDS.map(kind => `seconds_${snakeCase(kind)}`),
  ...OUTCOME.map(name => `previous_${name}`),
  ...['objective', 'seconds_allowed', 'seconds_left'],
];

function cellsOf(item: ReliabilityItem, { from, to }: Reliability): Cell[] {
  const { entityRef, title, type, owner, tier, objective } = item;
  return [
    ...[entityRef, title, type, owner, tier, from, to],
    ...outcomeCells(item),
    ...TIME_KINDS.map(kind => seconds(item.time[kind])),
    ...outcomeCells(item.previous),
    objective?.target ?? null,
    seconds(objective?.allowance),
    seconds(objective?.left),
  ];
}

/** Text is always quoted, since some spreadsheets split at a semicolon. */
function format(cell: Cell): string {
  return typeof cell === 'string'
    ? `"${inertText(cell).replaceAll('"', '""')}"`
    : String(cell ?? '');
}

/** One line for each dashboard. */
export function toCsv(report: Reliability): string {
  const rows = report.items.map(item => cellsOf(item, report).map(format));
  return [HEADER, ...rows].map(cells => `${cells.join()}\r\n`).join('');
}
