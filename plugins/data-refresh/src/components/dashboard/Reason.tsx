import { Alert, Flex, Link, Text } from '@backstage/ui';
import {
  withoutMaintenance,
  type Dashboard,
  type UpstreamTrouble,
} from 'backstage-plugin-data-refresh-common/internal';
import { Fragment } from 'react';
import { titleOf } from '../../format/titles';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { pageOf } from '../../view/view';
import { FailureExplanation } from '../common/status/FailureExplanation';
import { Note } from '../common/layout/Note';
import { UpstreamLine } from '../diagnosis/UpstreamLine';
import { LapseNotice } from './LapseNotice';
import styles from './Reason.module.css';

interface Props {
  dashboard: Dashboard;
}

function Explanation({ dashboard }: Props): JSX.Element {
  const { verdict, reason, failure, problems } = dashboard;
  const t = useTranslate();
  if (problems.length > 0) {
    return (
      <>
        <ul className={styles.problems} aria-label={t('reason.problems')}>
          {problems.map(({ path, message }, index) => (
            <li key={index}>
              <code>{path}</code>
              <Text as="p">{message}</Text>
            </li>
          ))}
        </ul>
        <Text as="p">{t('reason.fixDefinition')}</Text>
      </>
    );
  }
  return verdict === 'failing' && failure ? (
    <FailureExplanation failure={failure} kind={dashboard.kind} />
  ) : (
    <Text as="p">{withoutMaintenance(reason)}</Text>
  );
}

function UpstreamCauses({
  upstream,
}: {
  upstream: UpstreamTrouble;
}): JSX.Element {
  const { causes, otherCauses: count, gone, readWhileBroken } = upstream;
  const t = useTranslate();
  return (
    <Flex
      role="group"
      aria-label={t('reason.upstream')}
      className={styles.upstream}
      direction="column"
      gap="1"
    >
      <Note>{t('reason.upstream')}</Note>
      {causes.map(cause => (
        <UpstreamLine key={cause.entityRef} upstream={cause} />
      ))}
      {gone.map(entityRef => (
        <Text as="p" key={entityRef}>
          {t('reason.gone', { entityRef })}
        </Text>
      ))}
      {count > 0 && <Note>{t('reason.otherCauses', { count })}</Note>}
      {causes.length + gone.length === 0 && (
        <Text as="p">
          {t(
            readWhileBroken ? 'reason.readWhileBroken' : 'reason.unseenCauses',
          )}
        </Text>
      )}
    </Flex>
  );
}

function Affected({ dashboard }: Props): JSX.Element {
  const { entityRef, affects, affected } = dashboard;
  const t = useTranslate();
  const { linkTo } = useView();
  const count = affects - affected.length;
  return (
    <Text as="p">
      {t('reason.affects', { count: affects })}
      {affected.map((each, index) => (
        <Fragment key={each.entityRef}>
          {index > 0 ? ', ' : ' '}
          <Link href={linkTo(pageOf(each.entityRef))}>{titleOf(each)}</Link>
        </Fragment>
      ))}
      {count > 0 && (
        <>
          {', '}
          <Link href={linkTo(pageOf(entityRef, 'lineage'))}>
            {t('reason.otherAffected', { count })}
          </Link>
        </>
      )}
    </Text>
  );
}

/** Why a dashboard has its verdict, what to do about it, and how far it reaches. */
export function Reason({ dashboard }: Props): JSX.Element {
  const { verdict, lapse, upstream, affects, catalogWarnings } = dashboard;
  return (
    <>
      {!(lapse && verdict === 'plan_lapsed') && (
        <Explanation dashboard={dashboard} />
      )}
      {lapse && <LapseNotice lapse={lapse} />}
      {catalogWarnings.map(warning => (
        <Alert key={warning} status="warning" icon title={warning} />
      ))}
      {upstream && <UpstreamCauses upstream={upstream} />}
      {affects > 0 && <Affected dashboard={dashboard} />}
    </>
  );
}
