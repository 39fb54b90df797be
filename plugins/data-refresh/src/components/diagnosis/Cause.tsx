import { Flex, Link, Text } from '@backstage/ui';
import { RiSubtractLine } from '@remixicon/react';
import type { Diagnosis } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { pageOf } from '../../view/view';
import { DOUBTFUL, type Look } from '../common/status/looks';
import { StatusPill } from '../common/status/StatusPill';
import styles from './Diagnosis.module.css';

// Not green: finding nothing does not show that the number is right.
const CLEAR: Look = { tone: 'neutral', icon: RiSubtractLine };

type Finding = Diagnosis['trouble'][number];

/** Leads to the upstream, the check or the run that a finding is about. */
function FindingLink(props: {
  finding: Finding;
  dashboard: string;
  chain: Diagnosis['chain'];
}): JSX.Element | null {
  const { finding, dashboard, chain } = props;
  const { entityRef, check, runId } = finding;
  const t = useTranslate();
  const { linkTo } = useView();
  if (entityRef) {
    const upstream = chain.find(each => each.entityRef === entityRef);
    return (
      <Link href={linkTo(pageOf(entityRef))}>
        {t('diagnosis.open', { title: upstream?.title ?? entityRef })}
      </Link>
    );
  }
  if (runId) {
    return (
      <Link href={linkTo({ ...pageOf(dashboard, 'history'), expanded: runId })}>
        {t('diagnosis.openRun')}
      </Link>
    );
  }
  return check ? (
    <Link href={linkTo(pageOf(dashboard, 'checks'))}>
      {t('diagnosis.openChecks')}
    </Link>
  ) : null;
}

/** One question of the checklist, and the facts that answer it. */
export function Cause(props: {
  id: Diagnosis['causes'][number]['id'] | 'trouble';
  suspect: boolean;
  findings: Finding[];
  dashboard: string;
  chain: Diagnosis['chain'];
}): JSX.Element {
  const { id, suspect, findings, ...context } = props;
  const t = useTranslate();
  return (
    <li className={styles.cause}>
      <Flex direction="column" gap="1">
        <div className={styles.question}>
          <Text as="h4" weight="bold">
            {t(`diagnosis.cause.${id}`)}
          </Text>
          <StatusPill
            look={suspect ? DOUBTFUL : CLEAR}
            label={t(suspect ? 'diagnosis.suspect' : 'diagnosis.clear')}
          />
        </div>
        {findings.map((finding, index) => (
          <Text key={index} as="p" color={suspect ? 'primary' : 'secondary'}>
            {finding.text} <FindingLink finding={finding} {...context} />
          </Text>
        ))}
      </Flex>
    </li>
  );
}
