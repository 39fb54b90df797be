import type { Finding } from 'backstage-plugin-data-refresh-common';

/** A finding, before it is said what it is about. */
export type Examined = Pick<Finding, 'state' | 'message' | 'advice'>;

export function ok(message: string): Examined {
  return { state: 'ok', message, advice: null };
}

export function warning(message: string, advice: string): Examined {
  return { state: 'warning', message, advice };
}

export function fault(message: string, advice: string): Examined {
  return { state: 'fault', message, advice };
}

export function notExamined(message: string, advice: string): Examined {
  return { state: 'not_examined', message, advice };
}
