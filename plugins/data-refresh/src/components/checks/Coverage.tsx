import { Flex, Text } from '@backstage/ui';
import type {
  CheckList,
  CheckResult,
} from 'backstage-plugin-data-refresh-common';
import { problemsFirst } from '../../format/checks';
import { useTranslate } from '../../translation';
import { lookOfCheck } from '../common/status/looks';
import { Note } from '../common/layout/Note';
import { Panel } from '../common/layout/Panel';
import { StatusPill } from '../common/status/StatusPill';
import styles from './Coverage.module.css';

function Column(props: { name: string; checks: CheckResult[] }): JSX.Element {
  const { name, checks } = props;
  const t = useTranslate();
  const [worst] = problemsFirst(checks);
  // A result about data that was held back says nothing of the served column.
  const isJudged = worst && !checks.some(({ unpublished }) => unpublished);
  return (
    <li className={styles.column} data-unchecked={!worst}>
      <div>
        <code>{name}</code>
        <Note>
          {worst
            ? checks.map(check => check.name)
            : t('checks.coverage.unchecked')}
        </Note>
      </div>
      {isJudged && (
        <StatusPill
          look={lookOfCheck(worst)}
          label={t(`checks.state.${worst.state}`)}
          iconOnly
        />
      )}
    </li>
  );
}

/** Each served column with the checks that vouch for it, and the worst of their states. */
export function Coverage({ list }: { list: CheckList }): JSX.Element {
  const { coverage, items } = list;
  const t = useTranslate();
  const datasets = [...new Set(coverage.map(({ dataset }) => dataset))];
  const covered = coverage.filter(({ checks }) => checks.length > 0).length;
  return (
    <Panel
      title={t('checks.coverage.title')}
      note={t('checks.coverage.summary', { covered, total: coverage.length })}
    >
      {datasets.map(dataset => (
        <Flex key={dataset} direction="column" gap="2">
          {datasets.length > 1 && (
            <Text as="h4" weight="bold">
              {dataset}
            </Text>
          )}
          <ul className={styles.columns} aria-label={dataset}>
            {coverage
              .filter(column => column.dataset === dataset)
              .map(({ name, checks }) => (
                <Column
                  key={name}
                  name={name}
                  checks={items.filter(check => checks.includes(check.name))}
                />
              ))}
          </ul>
        </Flex>
      ))}
    </Panel>
  );
}
