import {
  RiCheckboxCircleFill,
  RiCloseCircleFill,
  RiForbidLine,
  RiHourglassLine,
  RiLoopRightLine,
  RiPauseCircleLine,
  RiSkipForwardLine,
} from '@remixicon/react';
import type { Run, RunStatus } from 'backstage-plugin-data-refresh-common';
import { isLapseSkip } from '../../format/runs';
import type { Look } from '../common/Status';

export const RUN_LOOKS: Record<RunStatus, Look> = {
  queued: { tone: 'neutral', icon: RiHourglassLine },
  running: { tone: 'info', icon: RiLoopRightLine },
  succeeded: { tone: 'success', icon: RiCheckboxCircleFill },
  failed: { tone: 'danger', icon: RiCloseCircleFill },
  cancelled: { tone: 'neutral', icon: RiForbidLine },
  skipped: { tone: 'neutral', icon: RiSkipForwardLine },
};

export function lookOfRun(run: Run): Look {
  return isLapseSkip(run)
    ? { tone: 'neutral', icon: RiPauseCircleLine }
    : RUN_LOOKS[run.status];
}
