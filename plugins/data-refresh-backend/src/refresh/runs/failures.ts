import type {
  Failure,
  FailureClass,
} from 'backstage-plugin-data-refresh-common';
import type { RunRecord } from './RunRecord';

/** Only names that the definition declares: anyone who sees the entity sees these. */
export interface FailureFacts {
  source: string;
  dataset?: string;
  /** As `dataset.key`. */
  missingKeys?: string[];
  /** The blocking checks that did not pass. */
  checks?: string[];
  detail?: string;
}

interface Subject {
  source: string;
  query: string;
  keys: string;
  checks: string;
}

const REASONS: Record<FailureClass, (subject: Subject) => string> = {
  connection_auth: ({ source }) => `The sign-in to ${source} was refused.`,
  connection_unreachable: ({ source }) =>
    `The connection to ${source} could not be made, or broke.`,
  connection_timeout: ({ source }) => `Connecting to ${source} took too long.`,
  ssl_failed: ({ source }) =>
    `A secure connection to ${source} could not be set up.`,
  connection_removed: ({ source }) =>
    `The run was waiting for ${source}, which is no longer configured for it.`,
  schema_drift: ({ source, query }) =>
    `A table, column or file is missing from ${source}, and ${query} needs it.`,
  query_error: ({ source, query }) =>
    `Running ${query} on ${source} ended in an error.`,
  keys_missing: ({ keys }) =>
    `The new data lacks columns that the definition lists under keys: ${keys}.`,
  check_blocked: ({ checks }) =>
    `The new data was not published, because it did not pass ${checks}.`,
  guard_refused: ({ source, query }) =>
    `The guard stopped ${query}, which tried to do more than read the tables of ${source}.`,
  too_large: ({ source, query }) =>
    `Running ${query} on ${source} went past the limit on memory or size.`,
  run_timeout: ({ source, query }) =>
    `The run took too long, and was stopped before ${query} on ${source} had finished.`,
  disk_full: ({ source }) =>
    `The portal's disk has no room for the data from ${source}.`,
  lost: () => 'The process that was running the refresh stopped unexpectedly.',
  runner_unavailable: ({ source }) =>
    `Only a gateway can reach ${source}, and it has not been running for 15 minutes.`,
  internal_error: ({ source }) =>
    `The portal could not process or store the data from ${source}.`,
  external: () => 'The refresh failed in the tool that runs it.',
  plan_lapsed: () => 'Its plan had lapsed when this run was due.',
  missed: () => 'This run could not be started in time, so it was skipped.',
};

export function failureOf(kind: FailureClass, facts: FailureFacts): Failure {
  const reason = REASONS[kind]({
    source: `source "${facts.source}"`,
    query: facts.dataset ? `the query of "${facts.dataset}"` : 'the query',
    checks: facts.checks?.map(name => `check "${name}"`).join(', ') ?? '',
    keys: facts.missingKeys?.join(', ') ?? '',
  });
  return { class: kind, reason, detail: facts.detail };
}

/** Whether a run failed for want of its source. A query that runs out of time says nothing about that. */
export function isOutage({
  failure,
  stages,
}: Pick<RunRecord, 'failure' | 'stages'>): boolean {
  const connected = stages.some(({ stage }) => stage === 'reading');
  return (
    /^(connection_auth|connection_unreachable|ssl_failed|runner_unavailable)$/.test(
      failure!.class,
    ) ||
    (failure!.class === 'connection_timeout' && !connected)
  );
}
