import type { DatasetRows } from 'backstage-plugin-data-refresh-common';
import type { ReactNode } from 'react';
import { useTranslate, type Translate } from '../../../translation';
import styles from './DataGrid.module.css';

const NUMERIC_TYPE =
  /^(u?(tiny|small|big|huge)?int(eger)?|decimal|numeric|double|float|real)(\([\d, ]+\))?$/i;

/** A value as the backend gave it: nothing is rounded, grouped or localised. */
function exactly(value: unknown, t: Translate): ReactNode {
  if (value === null || value === '') {
    const marker = value === null ? 'snapshot.null' : 'snapshot.emptyText';
    return <em className={styles.absent}>{t(marker)}</em>;
  }
  if (Object.is(value, -0)) {
    return '-0';
  }
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Shows "before → after", or the value alone if it has not changed. */
function changeOf(before: unknown, after: unknown, t: Translate): ReactNode {
  return JSON.stringify(before) === JSON.stringify(after) ? (
    exactly(after, t)
  ) : (
    <>
      <del>{exactly(before, t)}</del> → <ins>{exactly(after, t)}</ins>
    </>
  );
}

export function DataGrid(
  props: Pick<DatasetRows, 'columns' | 'rows'> & {
    label: string;
    stale?: boolean;
    /** The earlier values of each row. */
    before?: DatasetRows['rows'];
  },
): JSX.Element {
  const { columns, rows, before } = props;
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
            {columns.map(({ name, type }) => (
              <th key={name} scope="col" data-numeric={NUMERIC_TYPE.test(type)}>
                {name}
                <div className={styles.type}>{type}</div>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ name, type }) => (
                <td key={name} data-numeric={NUMERIC_TYPE.test(type)}>
                  {before
                    ? changeOf(before[index][name], row[name], t)
                    : exactly(row[name], t)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
