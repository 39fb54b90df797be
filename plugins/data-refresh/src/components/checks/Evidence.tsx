import { Flex, Text } from '@backstage/ui';
import type { CheckResult } from 'backstage-plugin-data-refresh-common';
import { isBad } from '../../format/checks';
import { useTranslate } from '../../translation';
import { DataGrid } from '../common/lists/DataGrid';
import { Note } from '../common/layout/Note';

/** The kinds whose evidence counts the offending rows by value. */
const BY_VALUE: CheckResult['kind'][] = ['grain', 'unknown'];

/** What a check found and how many rows offend, or that its rows are withheld. */
export function Evidence({
  check,
}: {
  check: CheckResult;
}): JSX.Element | null {
  const { name, columns, rows, withheld } = check;
  const t = useTranslate();
  const count = check.totalRows ?? 0;
  if (withheld && isBad(check)) {
    return (
      <Flex direction="column" gap="1">
        {count > 0 && <Note>{t('checks.evidence.all', { count })}</Note>}
        <Text as="p">{t('checks.evidence.withheld')}</Text>
      </Flex>
    );
  }
  if (rows.length === 0) {
    return null;
  }
  const listed =
    rows.length < count
      ? t('checks.evidence.first', { shown: rows.length, count })
      : t('checks.evidence.all', { count });
  return (
    <Flex direction="column" gap="1">
      {count > 0 && (
        <Note>
          {BY_VALUE.includes(check.kind)
            ? t('checks.evidence.byValue', { count })
            : listed}
        </Note>
      )}
      <DataGrid
        label={t('checks.evidence.label', { name })}
        columns={columns}
        rows={rows}
      />
    </Flex>
  );
}
