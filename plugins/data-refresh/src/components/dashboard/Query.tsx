import { Flex, Text } from '@backstage/ui';
import type { DashboardDetail } from 'backstage-plugin-data-refresh-common';
import { onlyChecks } from '../../format/checks';
import { useTranslate } from '../../translation';
import { Code } from '../common/layout/Code';
import { EmptyState } from '../common/layout/EmptyState';
import { Note } from '../common/layout/Note';

export function Query(props: { dashboard: DashboardDetail }): JSX.Element {
  const { datasets, version, source } = props.dashboard;
  const t = useTranslate();
  if (datasets.length === 0) {
    return (
      <EmptyState
        description={t(
          onlyChecks(props.dashboard) ? 'page.onlyChecks' : 'query.none',
        )}
      />
    );
  }
  return (
    <Flex direction="column" gap="4">
      <Note>
        {t('query.version', {
          version: String(version),
          source: source ?? '',
        })}
      </Note>
      {datasets.map(({ name, sql, keys }) => (
        <Flex key={name} direction="column" gap="2">
          <Text as="h3" weight="bold">
            {name}
          </Text>
          <Code>{sql.trimEnd()}</Code>
          {keys.length > 0 && (
            <Note>{t('query.keys', { keys: keys.join(', ') })}</Note>
          )}
        </Flex>
      ))}
    </Flex>
  );
}
