import {
  RiCheckboxCircleFill,
  RiCloseCircleFill,
  RiForbidLine,
  RiHourglassLine,
  RiLoopRightLine,
  RiSkipForwardLine,
} from '@remixicon/react';
import type { RunStatus } from 'backstage-plugin-data-refresh-common';
import type { Look } from '../common/Status';

export const RUN_LOOKS: Record<RunStatus, Look> = {
  queued: { tone: 'neutral', icon: RiHourglassLine },
  running: { tone: 'info', icon: RiLoopRightLine },
  succeeded: { tone: 'success', icon: RiCheckboxCircleFill },
  failed: { tone: 'danger', icon: RiCloseCircleFill },
  cancelled: { tone: 'neutral', icon: RiForbidLine },
  skipped: { tone: 'neutral', icon: RiSkipForwardLine },
};
