import {
  RiForbidLine,
  RiLoopRightLine,
  RiSkipForwardLine,
} from '@remixicon/react';
import type { Run, RunStatus } from 'backstage-plugin-data-refresh-common';
import { isLapseSkip } from '../../../format/runs';
import { BAD, GOOD, PAUSED, WAITING, type Look } from './looks';

export const RUN_LOOKS: Record<RunStatus, Look> = {
  queued: WAITING,
  running: { tone: 'info', icon: RiLoopRightLine },
  succeeded: GOOD,
  failed: BAD,
  cancelled: { tone: 'neutral', icon: RiForbidLine },
  skipped: { tone: 'neutral', icon: RiSkipForwardLine },
};

export function lookOfRun(run: Run): Look {
  return isLapseSkip(run) ? PAUSED : RUN_LOOKS[run.status];
}
