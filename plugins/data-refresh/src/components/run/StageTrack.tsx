import {
  RiCheckLine,
  RiCheckboxBlankCircleLine,
  RiCloseLine,
  RiLoader4Line,
  type RemixiconComponentType,
} from '@remixicon/react';
import type { Run } from 'backstage-plugin-data-refresh-common';
import { stepsOf, type Step } from '../../format/stages';
import { useTranslate } from '../../translation';
import { Elapsed } from './Elapsed';
import styles from './StageTrack.module.css';

const ICONS: Record<Step['state'], RemixiconComponentType> = {
  done: RiCheckLine,
  current: RiLoader4Line,
  stopped: RiCloseLine,
  ahead: RiCheckboxBlankCircleLine,
};

/** A run's stages: finished ones with their time, and the current one counting. */
export function StageTrack({ run }: { run: Run }): JSX.Element | null {
  const t = useTranslate();
  const steps = stepsOf(run);
  if (steps.length === 0) {
    return null;
  }
  return (
    <ol
      className={styles.track}
      aria-label={t('runPanel.stages')}
      data-status={run.status}
    >
      {steps.map(({ stage, state, startedAt, finishedAt }) => {
        const Icon = ICONS[state];
        const isCurrent = state === 'current';
        return (
          <li
            key={stage}
            data-state={state}
            aria-current={isCurrent ? 'step' : undefined}
          >
            <Icon role="img" aria-label={t(`runPanel.stageState.${state}`)} />
            <span>{t(`run.stage.${stage}`)}</span>
            <span className={styles.time}>
              {startedAt && (finishedAt || isCurrent) && (
                <Elapsed from={startedAt} to={finishedAt} />
              )}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
