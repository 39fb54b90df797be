import type { Column, Comparison } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { Fact, Facts } from '../common/layout/Facts';

function listOf(columns: Column[]): string {
  return columns.map(({ name, type }) => `${name} (${type})`).join(', ');
}

export function ColumnChanges({
  columns,
}: Pick<Comparison, 'columns'>): JSX.Element {
  const t = useTranslate();
  const retyped = columns.retyped.map(({ name, from, to }) => ({
    name,
    type: `${from} → ${to}`,
  }));
  return (
    <Facts>
      <Fact label={t('compare.column.added')}>{listOf(columns.added)}</Fact>
      <Fact label={t('compare.column.removed')}>{listOf(columns.removed)}</Fact>
      <Fact label={t('compare.column.retyped')}>{listOf(retyped)}</Fact>
    </Facts>
  );
}
