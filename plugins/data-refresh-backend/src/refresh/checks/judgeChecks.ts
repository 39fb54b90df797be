import type {
  CheckKind,
  CheckRule,
} from 'backstage-plugin-data-refresh-common/internal';
import {
  judgeTableCheck,
  type TableFinding,
} from '../monitors/tables/judgeTableCheck';
import { unjudged, type CheckRecord, type ChartedFinding } from './CheckRecord';
import { Examination, type Examiner, type EarlierAnswers } from './Examination';
import { anomaly } from './kinds/anomaly';
import { freshness } from './kinds/freshness';
import { grain } from './kinds/grain';
import { exists, sql, threshold } from './kinds/handWritten';
import { changesWithin, rows } from './kinds/ofRun';
import { reconcile } from './kinds/reconcile';
import { unknown } from './kinds/unknown';
import { volume } from './kinds/volume';
import { groupByScan, scanTogether } from './sharedScan';
import { Unjudgeable, type Judge } from './Subject';
import type { JudgedCheck } from './updateChecks';

/** `maxAge` is not here: it is judged when it is read. */
const JUDGES: { [Kind in Exclude<CheckKind, 'maxAge'>]: Judge<Kind> } = {
  sql,
  exists,
  threshold,
  freshness,
  volume,
  anomaly,
  grain,
  unknown,
  reconcile,
  rows,
  changesWithin,
};

const MAX_EVIDENCE_COLUMNS = 50;

/** Keeps what is worth storing of a query's result. */
function trimmed({ evidence, ...finding }: ChartedFinding): ChartedFinding {
  const columns = evidence?.columns.slice(0, MAX_EVIDENCE_COLUMNS) ?? [];
  return {
    ...finding,
    evidence: evidence && {
      columns,
      rows: evidence.rows.map(row =>
        Object.fromEntries(columns.map(({ name }) => [name, row[name]])),
      ),
      totalRows: evidence.totalRows,
    },
  };
}

async function find(
  { context }: Examiner,
  check: CheckRecord,
  examination: Examination,
): Promise<TableFinding & ChartedFinding> {
  const { definition, name } = check;
  const judge = JUDGES[definition.rule.kind as keyof typeof JUDGES] as Judge<
    CheckRule['kind']
  >;
  try {
    return definition.rule.kind === 'table'
      ? await judgeTableCheck(context, check, examination)
      : trimmed(await judge(definition.rule as CheckRule, examination));
  } catch (error) {
    if (!(error instanceof Unjudgeable)) {
      throw error;
    }
    const { detail, pending, outageOf } = error.options;
    return pending
      ? { state: 'pending', message: error.message }
      : {
          ...unjudged(name, error.message, detail),
          outageOf,
          transient: outageOf !== undefined,
        };
  }
}

function judgeCheck(
  examiner: Examiner,
  check: CheckRecord,
  known: EarlierAnswers,
): Promise<JudgedCheck> {
  return examiner.tools.scratch.use(async directory => {
    const examination = new Examination(examiner, check, directory, known);
    const { monitored, ...found } = await find(examiner, check, examination);
    const { sql: statements, origins, chartKey: key } = examination;
    const chart = found.chart && { ...found.chart, key, origins };
    return {
      check,
      monitored,
      result: { ...found, sql: statements, origins, chart },
    };
  });
}

/** Runs checks, one query at a time. Whatever stops one from being judged makes that one an `error`. */
export async function judgeChecks(
  examiner: Examiner,
  checks: CheckRecord[],
): Promise<JudgedCheck[]> {
  const judged = new Map<CheckRecord, JudgedCheck>();
  const unreachable = new Map<string, Unjudgeable>();
  for (const group of groupByScan(checks)) {
    const known: EarlierAnswers = {
      unreachable,
      types: new Map(),
      aggregates: new Map(),
    };
    if (group.length > 1) {
      await scanTogether(examiner, group, known);
    }
    for (const check of group) {
      judged.set(check, await judgeCheck(examiner, check, known));
    }
  }
  return checks.map(check => judged.get(check)!);
}
