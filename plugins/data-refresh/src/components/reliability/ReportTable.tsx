import { Text } from '@backstage/ui';
import type { ReactNode } from 'react';
import type { ListColumn } from '../common/lists/ListTable';
import styles from './Report.module.css';

/** A titled table that stays a table on paper. Its first column names the row. */
export function ReportTable<T>(props: {
  title: string;
  columns: ListColumn<T>[];
  rows: T[];
}): ReactNode {
  const { title, columns, rows } = props;
  const [first, ...rest] = columns;
  return (
    rows.length > 0 && (
      // The keyboard must be able to scroll a table that is wider than the screen.
      // eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex
      <section className={styles.table} aria-label={title} tabIndex={0}>
        <Text as="h3" variant="body-large" weight="bold">
          {title}
        </Text>
        <table>
          <thead>
            <tr>
              {columns.map(({ label }) => (
                <th key={label} scope="col">
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                <th scope="row">{first.cell(row)}</th>
                {rest.map(({ label, cell }) => (
                  <td key={label}>{cell(row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    )
  );
}
