import { toIso } from '../../../platform/time';
import { isNumeric, judgeRange, Unjudgeable, type Judge } from '../Subject';

const CHARTED_RUNS = 60;

export const sql: Judge<'sql'> = async (rule, subject) => {
  const evidence = await subject.query(rule.sql);
  return evidence.totalRows > 0
    ? { state: 'failed', message: 'Its query returned rows.', evidence }
    : { state: 'passed', message: 'Its query returned no rows.' };
};

export const exists: Judge<'exists'> = async (rule, subject) =>
  (await subject.query(rule.sql)).totalRows > 0
    ? { state: 'passed', message: 'Its query found a row.' }
    : { state: 'failed', message: 'Its query found no row.' };

export const threshold: Judge<'threshold'> = async (rule, subject) => {
  const evidence = await subject.query(rule.sql);
  const { columns, rows, totalRows } = evidence;
  if (totalRows !== 1 || columns.length !== 1) {
    throw new Unjudgeable(
      `Its query must give one value, and gave ${totalRows} rows of ${columns.length} columns.`,
    );
  }
  const [column] = columns;
  const value = rows[0][column.name];
  if (value === null || /^(NaN|-?Infinity)$/.test(String(value))) {
    throw new Unjudgeable(`Its value is ${value ?? 'NULL'}.`);
  }
  if (!isNumeric(column)) {
    throw new Unjudgeable(
      `Its value is of type ${column.type}, and must be a number.`,
    );
  }
  const finding = judgeRange('The value', Number(value), rule, {
    ...evidence,
    totalRows: null,
  });
  const { min = null, max = null } = rule;
  const point = {
    at: toIso(subject.now),
    value: Number(value),
    expected: null,
    narrow: { min, max },
    wide: null,
    state: finding.state === 'passed' ? 'passed' : 'failed',
  } as const;
  const earlier = subject.chart?.items[0].points ?? [];
  const points = [...earlier.filter(({ at }) => at < point.at), point];
  const series = {
    name: 'Value',
    unit: 'number',
    per: 'run',
    timezone: subject.timezone,
  } as const;
  return {
    ...finding,
    measured: `It is ${value}.`,
    chart: { items: [{ ...series, points: points.slice(-CHARTED_RUNS) }] },
  };
};
