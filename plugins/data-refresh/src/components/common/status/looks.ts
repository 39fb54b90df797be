import {
  RiAlertFill,
  RiCheckboxCircleFill,
  RiCloseCircleFill,
  RiHourglassLine,
  RiPauseCircleLine,
  type RemixiconComponentType,
} from '@remixicon/react';

/** A colour, and an icon that says the same without it. */
export interface Look {
  tone: 'success' | 'warning' | 'danger' | 'info' | 'neutral';
  icon: RemixiconComponentType;
}

export const GOOD: Look = { tone: 'success', icon: RiCheckboxCircleFill };
export const BAD: Look = { tone: 'danger', icon: RiCloseCircleFill };
export const DOUBTFUL: Look = { tone: 'warning', icon: RiAlertFill };
export const WAITING: Look = { tone: 'neutral', icon: RiHourglassLine };
export const PAUSED: Look = { tone: 'neutral', icon: RiPauseCircleLine };
