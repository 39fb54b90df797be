import { Flex, Text } from '@backstage/ui';
import type { CheckResult } from 'backstage-plugin-data-refresh-common';
import { describeSubject, describeTiming } from '../../format/checks';
import { formatTimestamp } from '../../format/time';
import { useTranslate } from '../../translation';
import { Age } from '../common/values/Age';
import { lookOfCheck } from '../common/status/looks';
import { Code } from '../common/layout/Code';
import { Fact, Facts } from '../common/layout/Facts';
import { Note } from '../common/layout/Note';
import { StatusPill } from '../common/status/StatusPill';
import styles from './CheckDetail.module.css';
import { Evidence } from './Evidence';
import { Measures } from './Measures';

interface Props {
  check: CheckResult;
}

function History({ check }: Props): JSX.Element {
  const { history, severity } = check;
  const t = useTranslate();
  return (
    <div className={styles.dots}>
      {history.map(({ state, checkedAt }, index) => (
        <StatusPill
          key={index}
          look={lookOfCheck({ state, severity })}
          label={t('checks.result', {
            state: t(`checks.state.${state}`),
            time: formatTimestamp(checkedAt),
          })}
          iconOnly
        />
      ))}
    </div>
  );
}

/** What a check found, what it ran to find it, and how it has fared. */
export function CheckDetail({
  check,
  entityRef,
}: Props & { entityRef: string }): JSX.Element {
  const { description, detail, sql, nextCheckAt } = check;
  const t = useTranslate();
  return (
    <Flex direction="column" gap="3">
      {description && (
        <Text as="p" color="secondary">
          {description}
        </Text>
      )}
      {detail && <Code>{detail}</Code>}
      {check.hasSeries && <Measures entityRef={entityRef} check={check.name} />}
      <div className={styles.findings}>
        <Evidence check={check} />
        {sql.length > 0 && (
          <Flex direction="column" gap="1">
            <Note>{t('checks.sql')}</Note>
            {sql.map((statement, index) => (
              <Code key={index}>{statement.trimEnd()}</Code>
            ))}
          </Flex>
        )}
      </div>
      <Facts>
        <Fact label={t('checks.reads.label')}>{describeSubject(check, t)}</Fact>
        <Fact label={t('dashboards.schedule')}>{describeTiming(check, t)}</Fact>
        <Fact label={t('checks.nextCheck')}>
          {nextCheckAt && <Age at={nextCheckAt} upcoming />}
        </Fact>
        <Fact label={t('checks.severity.label')}>
          {check.kind !== 'monitor' && t(`checks.severity.${check.severity}`)}
        </Fact>
        <Fact label={t('checks.history')}>
          {check.history.length > 0 && <History check={check} />}
        </Fact>
      </Facts>
    </Flex>
  );
}
