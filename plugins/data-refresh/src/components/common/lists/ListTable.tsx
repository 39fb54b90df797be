import {
  Cell,
  Column,
  Row,
  TableBody,
  TableHeader,
  TableRoot,
} from '@backstage/ui';
import { Fragment, type ReactNode } from 'react';
import styles from './ListTable.module.css';

export interface ListColumn<T> {
  label: string;
  cell: (item: T) => ReactNode;
  width?: string;
  align?: 'end';
  /** On a narrow screen, the cell fills a line and has no label. */
  wide?: boolean;
}

/**
 * A table that turns into cards when its container is narrow. Its first column
 * names the row, and its last holds the actions.
 */
export function ListTable<T>(props: {
  label: string;
  columns: ListColumn<T>[];
  items: T[];
  idOf: (item: T) => string;
  /** What an opened row shows under itself. */
  detailOf?: (item: T) => ReactNode;
  stale: boolean;
}): JSX.Element {
  const { columns, items, idOf, detailOf } = props;

  const rowsOf = (item: T): JSX.Element => {
    const detail = detailOf?.(item);
    return (
      <Fragment key={idOf(item)}>
        <Row id={idOf(item)}>
          {columns.map(({ label, cell, align, wide }, index) => (
            <Cell key={index} data-align={align} data-wide={wide}>
              {!wide && (
                <span className={styles.label} aria-hidden>
                  {label}
                </span>
              )}
              {cell(item)}
            </Cell>
          ))}
        </Row>
        {detail && (
          <Row id={`${idOf(item)}/detail`} className={styles.detail}>
            <Cell colSpan={columns.length} data-wide>
              {detail}
            </Cell>
          </Row>
        )}
      </Fragment>
    );
  };

  return (
    <div className={styles.list}>
      <TableRoot aria-label={props.label} stale={props.stale}>
        <TableHeader>
          {columns.map(({ label, width, align }, index) => (
            <Column
              key={index}
              isRowHeader={index === 0}
              data-align={align}
              style={{ width }}
            >
              {label}
            </Column>
          ))}
        </TableHeader>
        <TableBody>{items.map(rowsOf)}</TableBody>
      </TableRoot>
    </div>
  );
}
