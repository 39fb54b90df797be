import { RiArrowDownLine, RiArrowUpLine } from '@remixicon/react';
import type {
  Column,
  DatasetRows,
  RowSort,
} from 'backstage-plugin-data-refresh-common/internal';
import type { ReactNode } from 'react';
import { useTranslate, type Translate } from '../../../translation';
import styles from './DataGrid.module.css';
import { FoldedText } from './FoldedText';

const NUMERIC_TYPE =
  /^(u?(tiny|small|big|huge)?int(eger)?|bignum|decimal|numeric|double|float|real)(\([\d, ]+\))?$/i;

/** A value as the backend gave it: nothing is rounded, grouped or localised. */
function textOf(value: unknown): string {
  if (Object.is(value, -0)) {
    return '-0';
  }
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function exactly(value: unknown, t: Translate, at?: number): ReactNode {
  if (value === null || value === '') {
    const marker = value === null ? 'snapshot.null' : 'snapshot.emptyText';
    return <em className={styles.absent}>{t(marker)}</em>;
  }
  const text = textOf(value);
  return <FoldedText key={text} text={text} at={at} />;
}

function firstDifference(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) {
    at++;
  }
  return at;
}

/** Shows "before → after", or the value alone if it has not changed. */
function changeOf(before: unknown, after: unknown, t: Translate): ReactNode {
  if (JSON.stringify(before) === JSON.stringify(after)) {
    return exactly(after, t);
  }
  const at = firstDifference(textOf(before), textOf(after));
  return (
    <>
      <del>{exactly(before, t, at)}</del> → <ins>{exactly(after, t, at)}</ins>
    </>
  );
}

interface Sorting {
  sort?: RowSort;
  /** Makes each heading a button, which goes from ascending to descending to unsorted. */
  onSort?: (sort: RowSort | undefined) => void;
}

function Heading(props: Column & Sorting): JSX.Element {
  const { name, type, onSort } = props;
  const sort = props.sort?.column === name ? props.sort : undefined;
  const Arrow = sort?.descending ? RiArrowDownLine : RiArrowUpLine;
  const next = sort?.descending
    ? undefined
    : { column: name, descending: Boolean(sort) };
  return (
    <th
      scope="col"
      data-numeric={NUMERIC_TYPE.test(type)}
      aria-sort={sort && (sort.descending ? 'descending' : 'ascending')}
    >
      {onSort ? (
        <button
          type="button"
          className={styles.sort}
          onClick={() => onSort(next)}
        >
          {name}
          <Arrow size={14} aria-hidden />
        </button>
      ) : (
        name
      )}
      <div className={styles.type}>{type}</div>
    </th>
  );
}

export function DataGrid(
  props: Pick<DatasetRows, 'columns' | 'rows'> &
    Sorting & {
      label: string;
      stale?: boolean;
      /** The earlier values of each row. */
      before?: DatasetRows['rows'];
    },
): JSX.Element {
  const { columns, rows, before, sort, onSort } = props;
  const t = useTranslate();
  return (
    <div
      className={styles.grid}
      role="region"
      aria-label={props.label}
      aria-busy={props.stale}
      // eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
      tabIndex={0}
    >
      <table>
        <thead>
          <tr>
            {columns.map(column => (
              <Heading
                key={column.name}
                {...column}
                sort={sort}
                onSort={onSort}
              />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ name, type }) => (
                <td key={name} data-numeric={NUMERIC_TYPE.test(type)}>
                  <div className={styles.value}>
                    {before
                      ? changeOf(before[index][name], row[name], t)
                      : exactly(row[name], t)}
                  </div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
