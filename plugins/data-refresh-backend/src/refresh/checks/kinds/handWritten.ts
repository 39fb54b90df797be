import { isNumeric, judgeRange, Unjudgeable, type Judge } from '../Subject';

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
  return judgeRange('The value', Number(value), rule, {
    ...evidence,
    totalRows: null,
  });
};
