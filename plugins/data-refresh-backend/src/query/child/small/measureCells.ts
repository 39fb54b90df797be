import { DuckDBTypeId, type DuckDBType } from '@duckdb/node-api';
import { FixedOffsetZone } from 'luxon';
import { dateOfDay, dayOf, localTime, MINUTE } from '../../../platform/time';
import type { Measurement } from '../../measure/Measurement';
import {
  DAYS_KEPT,
  FIRST_KEY,
  MOST_CATEGORIES,
  MOST_VALUES,
  PROBED_ROWS,
  toMeasurement,
  WHOLE_DAY,
} from '../../measure/measureSql';
import { planMeasures } from '../../measure/planMeasures';
import { localDay } from '../localDate';
import { LONGEST_VALUE } from '../measureFile';
import type { RowsColumn } from '../Rows';
import { microsOf, wholeOf } from './plainValues';
import type { Cells } from './splitCells';

type Value = string | number | bigint;

/** What a plain cell is stored as. Two cells are equal as values if they are equal here. */
function valueOf(cell: string, { typeId }: DuckDBType): Value {
  switch (typeId) {
    case DuckDBTypeId.BOOLEAN:
      return String(cell.startsWith('t'));
    case DuckDBTypeId.FLOAT:
      return Math.fround(Number(cell));
    case DuckDBTypeId.DOUBLE:
      return Number(cell);
    case DuckDBTypeId.SMALLINT:
    case DuckDBTypeId.INTEGER:
    case DuckDBTypeId.BIGINT:
    case DuckDBTypeId.DECIMAL:
      return wholeOf(cell);
    default:
      return cell;
  }
}

/** A moment as DuckDB writes it. */
function textOf(micros: number, { typeId }: DuckDBType, zone: string): string {
  const time = Math.floor(micros / 1000);
  if (typeId === DuckDBTypeId.DATE) {
    return dateOfDay(dayOf(time));
  }
  const isZoned = typeId === DuckDBTypeId.TIMESTAMP_TZ;
  const local = isZoned ? localTime(time, zone) : time;
  const offset = FixedOffsetZone.instance((local - time) / MINUTE);
  return [
    new Date(local).toISOString().slice(0, 19).replace('T', ' '),
    `.${String(micros % 1e6).padStart(6, '0')}`.replace(/\.?0*$/, ''),
    isZoned ? offset.formatOffset(0, 'short').replace(/:00$/, '') : '',
  ].join('');
}

/**
 * Measures rows that are in memory, with the result of `measureFile`, whose query
 * takes longer to plan than a small refresh. Undefined if a column that it needs is not plain.
 */
export function measureCells(
  columns: RowsColumn[],
  rows: Cells[],
  today: number,
  zone: string,
): Measurement | undefined {
  const plan = planMeasures(columns);
  const { time, sums, nulls, keys, categories } = plan;
  const places = new Map(columns.map(({ name }, index) => [name, index]));
  const typeOf = (name: string): DuckDBType | undefined =>
    columns[places.get(name)!].plain;
  const needed = [time ?? [], sums, keys, categories].flat();
  if (!needed.every(typeOf)) {
    return undefined;
  }
  const cellsOf = (name: string, some: Cells[]): string[] => {
    const place = places.get(name)!;
    return some.map(row => row[place]).filter(cell => cell !== null);
  };
  const valuesOf = (name: string, some: Cells[]): Value[] => {
    const type = typeOf(name)!;
    return cellsOf(name, some).map(cell => valueOf(cell, type));
  };

  const probed = rows.slice(0, PROBED_ROWS);
  plan.categories = categories
    .filter(name => {
      const values = valuesOf(name, probed) as string[];
      const distinct = [...new Set(values)];
      return (
        distinct.length > 0 &&
        distinct.length + Number(values.length < probed.length) <=
          MOST_VALUES + 1 &&
        distinct.every(value => [...value].length <= LONGEST_VALUE)
      );
    })
    .slice(0, MOST_CATEGORIES);
  const isSplit = plan.categories.map(
    name => new Set(valuesOf(name, rows)).size <= MOST_VALUES,
  );

  const since = today - DAYS_KEPT;
  let newest: number | undefined;
  function dayOfRow(row: Cells): number | undefined {
    const cell = row[places.get(time!)!];
    if (cell === null) {
      return undefined;
    }
    const micros = Number(microsOf(cell));
    const day =
      typeOf(time!)!.typeId === DuckDBTypeId.TIMESTAMP_TZ
        ? localDay(micros / 1000, zone, since, today)
        : dayOf(micros / 1000);
    if (day < since || day > today) {
      return undefined;
    }
    newest = Math.max(newest ?? micros, micros);
    return day;
  }
  const days = time
    ? Map.groupBy(rows, dayOfRow)
    : new Map([[undefined, rows]]);

  // The rows that the measuring query would give.
  const result: Record<string, unknown>[] = keys.map((name, index) => {
    const values = valuesOf(name, rows);
    const total = values.length - new Set(values).size;
    return { part: FIRST_KEY - index, total };
  });
  const label = newest && textOf(newest, typeOf(time!)!, zone);
  for (const [day, some] of days) {
    const onDay = { on_day: day === undefined ? null : dateOfDay(day) };
    const whole: Record<string, unknown> = { ...onDay, part: WHOLE_DAY, label };
    whole.total = some.length;
    sums.forEach((name, index) => {
      const isFloat = typeOf(name)!.typeId === DuckDBTypeId.FLOAT;
      whole[`s${index}`] = cellsOf(name, some).reduce(
        (sum, cell) => sum + (isFloat ? Math.fround(+cell) : +cell),
        0,
      );
    });
    nulls.forEach((name, index) => {
      whole[`n${index}`] = cellsOf(name, some).length;
    });
    result.push(whole);
    plan.categories.forEach((name, part) => {
      const values = isSplit[part] ? valuesOf(name, some) : [];
      for (const [value, { length }] of Map.groupBy(values, String)) {
        result.push({ ...onDay, part, label: value, total: length });
      }
    });
  }
  return toMeasurement(plan, result);
}
