import CircularProgress from '@material-ui/core/CircularProgress';
import Step from '@material-ui/core/Step';
import StepLabel from '@material-ui/core/StepLabel';
import Stepper from '@material-ui/core/Stepper';
import { useTheme } from '@material-ui/core/styles';
import useMediaQuery from '@material-ui/core/useMediaQuery';
import { VisuallyHidden } from '@backstage/ui';
import type { Run } from 'backstage-plugin-data-refresh-common';
import { stepsOf } from '../../format/stages';
import { useTranslate } from '../../translation';
import { Note } from '../common/layout/Note';
import { Elapsed } from './Elapsed';

const ON_THE_PANEL = { padding: 0, rowGap: 4, background: 'none' };

/** A run's stages: finished ones with their time, and the current one counting. */
export function StageTrack({ run }: { run: Run }): JSX.Element | null {
  const t = useTranslate();
  const isNarrow = useMediaQuery(useTheme().breakpoints.down('xs'));
  const steps = stepsOf(run);
  if (steps.length === 0) {
    return null;
  }
  return (
    <Stepper
      role="list"
      aria-label={t('runPanel.stages')}
      orientation={isNarrow ? 'vertical' : 'horizontal'}
      alternativeLabel={!isNarrow}
      {...(isNarrow && { connector: <span /> })}
      style={{ ...ON_THE_PANEL, textAlign: isNarrow ? 'start' : 'center' }}
    >
      {steps.map(({ stage, state, startedAt, finishedAt }) => {
        const isCurrent = state === 'current';
        return (
          <Step
            key={stage}
            role="listitem"
            aria-current={isCurrent ? 'step' : undefined}
            active={isCurrent || state === 'stopped'}
            completed={state === 'done'}
          >
            <StepLabel
              error={state === 'stopped' && run.status === 'failed'}
              {...(isCurrent && {
                icon: <CircularProgress size={24} aria-hidden />,
              })}
              optional={
                <Note>
                  {startedAt && (finishedAt || isCurrent) && (
                    <Elapsed from={startedAt} to={finishedAt} />
                  )}
                </Note>
              }
            >
              {t(`run.stage.${stage}`)}
              <VisuallyHidden>
                {t(`runPanel.stageState.${state}`)}
              </VisuallyHidden>
            </StepLabel>
          </Step>
        );
      })}
    </Stepper>
  );
}
