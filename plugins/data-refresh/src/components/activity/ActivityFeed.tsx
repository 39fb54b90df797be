import { Link, Text } from '@backstage/ui';
import {
  RiAlarmWarningLine,
  RiBankCardLine,
  RiDownloadLine,
  RiEqualizerLine,
  RiFileCodeLine,
  RiInformationLine,
  RiKey2Line,
  RiPlayLine,
  RiSendPlaneLine,
  type RemixiconComponentType,
} from '@remixicon/react';
import type {
  Activity,
  ActivityKind,
} from 'backstage-plugin-data-refresh-common/internal';
import { titleOf } from '../../format/titles';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { pageOf } from '../../view/view';
import { Age } from '../common/values/Age';
import { EntityName } from '../common/values/EntityName';
import { Note } from '../common/layout/Note';
import { StatusPill } from '../common/status/StatusPill';
import { WithRecipients } from '../common/values/Recipient';
import styles from './ActivityFeed.module.css';

const ICONS: Record<ActivityKind, RemixiconComponentType> = {
  dashboard: RiFileCodeLine,
  settings: RiEqualizerLine,
  run: RiPlayLine,
  export: RiDownloadLine,
  key: RiKey2Line,
  incident: RiAlarmWarningLine,
  alert: RiSendPlaneLine,
  plan: RiBankCardLine,
};

/** The other kinds may quote a person or a database, whose words stay as they are. */
const NAMING_ROUTES: ActivityKind[] = ['alert', 'settings'];

function Subject({ entry }: { entry: Activity }): JSX.Element {
  const { entityRef, removed } = entry;
  const t = useTranslate();
  const { linkTo } = useView();
  if (!entityRef) {
    return <Text weight="bold">{t('activity.portal')}</Text>;
  }
  const title = entry.title
    ? titleOf({ entityRef, title: entry.title })
    : entityRef;
  return removed ? (
    <Text weight="bold">{t('activity.removed', { title })}</Text>
  ) : (
    <Link href={linkTo(pageOf(entityRef))} weight="bold" standalone>
      {title}
    </Link>
  );
}

function Entry({ entry }: { entry: Activity }): JSX.Element {
  const { kind, status, actor } = entry;
  const t = useTranslate();
  const failed = status === 'failed';
  const label = kind in ICONS ? t(`activity.kind.${kind}`) : kind;
  return (
    <li className={styles.entry}>
      <StatusPill
        look={{
          tone: failed ? 'danger' : 'neutral',
          icon: ICONS[kind] ?? RiInformationLine,
        }}
        label={label}
        iconOnly
      />
      <div>
        <Subject entry={entry} />
        <Note>
          {label}
          {failed && t('run.status.failed')}
          {actor &&
            t('activity.by', { actor: <EntityName entityRef={actor} /> })}
        </Note>
      </div>
      <Text className={styles.text}>
        {NAMING_ROUTES.includes(kind) ? (
          <WithRecipients text={entry.text} />
        ) : (
          entry.text
        )}
      </Text>
      <Note>
        <Age at={entry.at} />
      </Note>
    </li>
  );
}

export function ActivityFeed(props: {
  entries: Activity[];
  stale: boolean;
}): JSX.Element {
  const t = useTranslate();
  return (
    <ul
      className={styles.feed}
      aria-label={t('activity.tab')}
      aria-busy={props.stale}
    >
      {props.entries.map(entry => (
        <Entry key={entry.id} entry={entry} />
      ))}
    </ul>
  );
}
