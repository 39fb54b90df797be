import {
  toolOutcome,
  toolTimeSchema,
  type RunReport,
  type StreamReport,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

// `Unknown` is absent on purpose: it means running only while there is no end.
const STATUSES = {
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

export const detailSchema = z.object({
  extendedStatus: z.string().nullish(),
  objects: z
    .array(z.object({ table: z.string(), status: z.string().nullish() }))
    .nullish(),
  messages: z
    .array(z.object({ type: z.string(), message: z.string() }))
    .nullish(),
});

type Detail = z.infer<typeof detailSchema>;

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

const WORST_FIRST = ['failed', 'cancelled', 'running', 'queued', 'succeeded'];

/** A table is in the worst state of its partitions. */
function toStreams(
  run: RunReport,
  objects: NonNullable<Detail['objects']>,
): StreamReport[] {
  const partitions = objects.map(({ table, status }) => ({
    table,
    status: toolOutcome(STATUSES, status, run.finishedAt).status,
  }));
  return [...new Set(partitions.map(({ table }) => table))].map(name => {
    const [{ status }] = partitions
      .filter(({ table }) => table === name)
      .sort(
        (a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status),
      );
    return { name, state: status === 'queued' ? 'pending' : status };
  });
}

/** The history decides whether a refresh succeeded. Its detail only says more. */
export function withDetail(run: RunReport, detail: Detail): RunReport {
  const texts = (kind: string): string[] =>
    (detail.messages ?? [])
      .filter(({ type }) => type.toLowerCase() === kind)
      .map(({ message }) => message);
  const { status } = toolOutcome(STATUSES, detail.extendedStatus, undefined);
  const isQueued = run.status === 'running' && status === 'queued';
  return {
    ...run,
    ...(isQueued && { status, queuedAt: run.startedAt, startedAt: undefined }),
    ...(run.status === 'failed' && {
      message: texts('error').join('\n') || run.message,
    }),
    streams: detail.objects ? toStreams(run, detail.objects) : undefined,
    warnings: texts('warning'),
  };
}
