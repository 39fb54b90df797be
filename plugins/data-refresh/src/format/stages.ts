import {
  isInFlight,
  RUN_STAGES,
  type Run,
  type RunStage,
} from 'backstage-plugin-data-refresh-common/internal';

export interface Step {
  stage: RunStage;
  state: 'done' | 'current' | 'stopped' | 'ahead';
  /** Null where the run did not report it. */
  startedAt: string | null;
  finishedAt: string | null;
}

function stateAt(run: Run, index: number): Step['state'] {
  const reached = RUN_STAGES.indexOf(run.stage ?? 'queued');
  if (index < reached || run.status === 'succeeded') {
    return 'done';
  }
  if (index > reached) {
    return 'ahead';
  }
  return isInFlight(run) ? 'current' : 'stopped';
}

/**
 * All six stages, each with the times of the run's latest pass through it.
 * Of a run in another tool, only those that it has reported.
 */
export function stepsOf(run: Run): Step[] {
  const steps = RUN_STAGES.map((stage, index): Step => {
    const state = stateAt(run, index);
    const entry = run.stages.map(one => one.stage).lastIndexOf(stage);
    const next = run.stages.at(entry + 1);
    return state === 'ahead' || entry < 0
      ? { stage, state, startedAt: null, finishedAt: null }
      : {
          stage,
          state,
          startedAt: run.stages[entry].startedAt,
          finishedAt: next ? next.startedAt : run.finishedAt,
        };
  });
  return run.kind === 'queried'
    ? steps
    : steps.filter(step =>
        run.stages.some(({ stage }) => stage === step.stage),
      );
}
