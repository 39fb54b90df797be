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

/** One question of the checklist, and the facts that answer it. */
export function Cause(props: {
  cause: Diagnosis['causes'][number];
  chain: Diagnosis['chain'];
}): JSX.Element {
  const { id, suspect, findings } = props.cause;
  const t = useTranslate();
  const { linkTo } = useView();
  const titleOf = (ref: string): string =>
    props.chain.find(({ entityRef }) => entityRef === ref)?.title ?? ref;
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
        {findings.map(({ text, entityRef }, index) => (
          <Text key={index} as="p" color={suspect ? 'primary' : 'secondary'}>
            {text}{' '}
            {entityRef && (
              <Link href={linkTo(pageOf(entityRef))}>
                {t('diagnosis.open', { title: titleOf(entityRef) })}
              </Link>
            )}
          </Text>
        ))}
      </Flex>
    </li>
  );
}
