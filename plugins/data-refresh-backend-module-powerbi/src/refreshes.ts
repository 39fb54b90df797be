import {
  toolOutcome,
  toolTimeSchema,
  type RunReport,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

// `Unknown` is absent on purpose: it means running only while there is no end.
export const STATUSES = {
  notstarted: 'queued',
  inprogress: 'running',
  completed: 'succeeded',
  failed: 'failed',
  timedout: 'failed',
  disabled: 'failed',
  cancelled: 'cancelled',
} as const;

const refreshSchema = z
  .object({
    requestId: z.string().nullish(),
    refreshType: z.string().nullish(),
    status: z.string().nullish(),
    startTime: toolTimeSchema,
    endTime: toolTimeSchema,
    serviceExceptionJson: z.string().nullish(),
    refreshAttempts: z
      .array(z.object({ attemptId: z.number() }))
      .optional()
      .catch(undefined),
  })
  .refine(refresh => refresh.requestId || refresh.startTime);

export const historySchema = z.object({ value: z.array(refreshSchema) });

export type Refresh = z.infer<typeof refreshSchema>;

const exceptionSchema = z.object({
  errorCode: z.string(),
  errorDescription: z.string().optional(),
});

function exceptionText(json: string): string {
  try {
    const { errorCode, errorDescription } = exceptionSchema.parse(
      JSON.parse(json),
    );
    return errorDescription ? `${errorCode}: ${errorDescription}` : errorCode;
  } catch {
    return json;
  }
}

export function toRunReport(refresh: Refresh): RunReport {
  const { status, serviceExceptionJson } = refresh;
  const outcome = toolOutcome(STATUSES, status, refresh.endTime);
  const reasons = [
    outcome.message,
    status?.toLowerCase() === 'disabled' &&
      'Power BI has disabled this refresh',
    serviceExceptionJson && exceptionText(serviceExceptionJson),
  ];
  // One try is listed twice, for its data and for its caches, under one number.
  const attempts =
    refresh.refreshAttempts?.map(({ attemptId }) => attemptId) ?? [];
  return {
    id: refresh.requestId || `started-${refresh.startTime}`,
    ...outcome,
    startedAt: refresh.startTime,
    attempt: attempts.length ? Math.max(1, ...attempts) : undefined,
    message:
      (outcome.status === 'failed' && reasons.filter(Boolean).join('. ')) ||
      undefined,
  };
}
