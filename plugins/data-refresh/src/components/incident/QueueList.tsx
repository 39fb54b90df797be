import { Checkbox, Link, Text } from '@backstage/ui';
import {
  DEFAULT_TIER,
  type QueuedIncident,
} from 'backstage-plugin-data-refresh-common/internal';
import type { ReactNode } from 'react';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { Note } from '../common/layout/Note';
import { Toolbar } from '../common/layout/Toolbar';
import { Age } from '../common/values/Age';
import { EntityName } from '../common/values/EntityName';
import styles from './Queue.module.css';
import { Assignment, IncidentPill } from './Story';

/** Whose dashboard it is and how much it matters, and what else sets the incident apart. */
export function Markers({
  incident,
}: {
  incident: QueuedIncident;
}): JSX.Element {
  const { tier, owner, mute, escalatedAt, closedAt, notes, inMaintenance } =
    incident;
  const t = useTranslate();
  return (
    <Note>
      {tier !== DEFAULT_TIER && t('marker.tier', { tier: String(tier) })}
      {owner && <EntityName entityRef={owner} />}
      {inMaintenance && !closedAt && t('marker.maintenance')}
      {mute && !closedAt && t('marker.muted')}
      {escalatedAt && t('incidents.escalated')}
      {notes > 0 && t('incidents.notes', { count: notes })}
    </Note>
  );
}

function Line(props: {
  incident: QueuedIncident;
  checkbox: ReactNode;
}): JSX.Element {
  const { id, title, causes, lastNote, openedAt, closedAt, assignee } =
    props.incident;
  const t = useTranslate();
  const { linkTo } = useView();
  return (
    <li className={styles.line}>
      <div className={styles.tick}>{props.checkbox}</div>
      <div>
        <Link href={linkTo({ incident: id })} weight="bold" standalone>
          {title}
        </Link>
        <Markers incident={props.incident} />
      </div>
      <div className={styles.cause}>
        <Text as="p" className={styles.brief}>
          {causes.join(' ')}
        </Text>
        {lastNote && (
          <Text
            as="p"
            variant="body-small"
            color="secondary"
            className={styles.brief}
          >
            {t('incidents.lastNote', {
              user: <EntityName entityRef={lastNote.actor ?? ''} />,
              text: lastNote.text,
            })}
          </Text>
        )}
      </div>
      <div className={styles.state}>
        <IncidentPill incident={props.incident} />
        <Note>
          {closedAt
            ? t('incidents.closed', { age: <Age at={closedAt} /> })
            : t('incident.opened', { age: <Age at={openedAt} /> })}
          {assignee ? (
            <Assignment assignee={assignee} />
          ) : (
            !closedAt && t('incidents.assignee.none')
          )}
        </Note>
      </div>
    </li>
  );
}

/** One page of the queue. `buttons` act on the selected incidents, and show once there are some. */
export function QueueList(props: {
  incidents: QueuedIncident[];
  stale: boolean;
  selected: string[];
  onSelect: (ids: string[]) => void;
  buttons: ReactNode;
}): JSX.Element {
  const { incidents, selected, onSelect } = props;
  const t = useTranslate();
  const selectable = incidents
    .filter(({ canAct, closedAt }) => canAct && !closedAt)
    .map(({ id }) => id);
  const isAll = selectable.every(id => selected.includes(id));
  return (
    <div className={styles.queue} data-selectable={selectable.length > 0}>
      {selectable.length > 0 && (
        <div className={styles.bar}>
          <Checkbox
            isSelected={isAll}
            isIndeterminate={selected.length > 0 && !isAll}
            onChange={isOn => onSelect(isOn ? selectable : [])}
          >
            {t('incidents.selectAll')}
          </Checkbox>
          {selected.length > 0 && (
            <Toolbar>
              <Note>{t('incidents.selected', { count: selected.length })}</Note>
              {props.buttons}
            </Toolbar>
          )}
        </div>
      )}
      <ul
        className={styles.lines}
        aria-label={t('incident.list')}
        aria-busy={props.stale}
      >
        {incidents.map(incident => (
          <Line
            key={incident.id}
            incident={incident}
            checkbox={
              selectable.includes(incident.id) && (
                <Checkbox
                  aria-label={t('incidents.select', { title: incident.title })}
                  isSelected={selected.includes(incident.id)}
                  onChange={isOn =>
                    onSelect(
                      isOn
                        ? [...selected, incident.id]
                        : selected.filter(id => id !== incident.id),
                    )
                  }
                />
              )
            }
          />
        ))}
      </ul>
    </div>
  );
}
