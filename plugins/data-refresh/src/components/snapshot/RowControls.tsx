import { Button, Tag, TagGroup } from '@backstage/ui';
import {
  formatRowFilter,
  MAX_ROW_FILTERS,
  parseRowFilter,
  takesValue,
  type Column,
} from 'backstage-plugin-data-refresh-common/internal';
import { useTranslate, type Translate } from '../../translation';
import { ALL_ROWS, type RowView } from '../../view/view';
import { SearchBox } from '../common/inputs/SearchBox';
import { Toolbar } from '../common/layout/Toolbar';
import { AddFilter } from './AddFilter';
import styles from './Snapshot.module.css';

function wordingOf(text: string, t: Translate): string {
  const { column, operator, value } = parseRowFilter(text)!;
  const shown = takesValue(operator) ? [value || t('snapshot.emptyText')] : [];
  return [column, t(`rows.operator.${operator}`), ...shown].join(' ');
}

/** Searches and filters a dataset. */
export function RowControls(props: {
  columns: Column[];
  view: RowView;
  onChange: (change: Partial<RowView>) => void;
}): JSX.Element {
  const { columns, onChange } = props;
  const { rowFilter, rowSearch, rowSort } = props.view;
  const t = useTranslate();
  return (
    <Toolbar>
      <SearchBox
        label={t('rows.search')}
        value={rowSearch}
        onChange={typed => onChange({ rowSearch: typed })}
      />
      <AddFilter
        columns={columns}
        isDisabled={columns.length === 0 || rowFilter.length >= MAX_ROW_FILTERS}
        onAdd={filter =>
          onChange({ rowFilter: [...rowFilter, formatRowFilter(filter)] })
        }
      />
      {rowFilter.length > 0 && (
        <TagGroup
          className={styles.filters}
          aria-label={t('rows.filters')}
          onRemove={removed =>
            onChange({ rowFilter: rowFilter.filter(id => !removed.has(id)) })
          }
        >
          {rowFilter.map(id => (
            <Tag key={id} id={id} size="medium" textValue={wordingOf(id, t)}>
              <span className={styles.filter}>{wordingOf(id, t)}</span>
            </Tag>
          ))}
        </TagGroup>
      )}
      {(rowFilter.length > 0 || rowSearch || rowSort) && (
        <Button variant="tertiary" onPress={() => onChange(ALL_ROWS)}>
          {t('rows.reset')}
        </Button>
      )}
    </Toolbar>
  );
}
