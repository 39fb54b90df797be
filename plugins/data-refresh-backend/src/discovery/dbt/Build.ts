import {
  isModel,
  isTest,
  parseResult,
  parseResultsFile,
  type Artifact,
  type Header,
  type Result,
} from '../../external/formats/dbt/parseArtifact';
import { workOf } from '../../external/formats/dbt/readDbtArtifact';
import {
  toFreshnessCheck,
  toTestCheck,
} from '../../external/formats/dbt/toCheck';
import {
  isFault,
  stateOf,
  wasLeftAlone,
} from '../../external/formats/dbt/toRun';
import { instant } from '../../external/formats/fields';
import { listNames } from '../../verdict/status/sentences';
import { scrubbed, type ReportedCheck } from '../../external/reports/Report';
import { isBad } from '../../refresh/checks/checkState';
import type { Sources } from '../../query/sources/Source';
import type { JobOfBuild } from '../../external/reports/jobBuilds';
import { mapInTurns } from './mapInTurns';

const MAX_MESSAGE = 2000;

/** A table that SQL reads, once its quotes are gone. */
const RELATION = /\b(?:from|join)\s+((?:[\w$-]+\.){1,2}[\w$-]+)/g;

/** The Airflow task that posted some results. */
export type Task = Omit<JobOfBuild, 'project' | 'ids' | 'failedIds'>;

/** What became of one node in one command. */
export interface NodeResult {
  /** The node's id, or for its freshness what `freshnessOf` gives. */
  subject: string;
  outcome: 'good' | 'bad' | 'skipped' | 'reused';
  /** When its file was written. */
  at: number;
  /** For a model, seed or snapshot, and for a measurement of freshness. */
  run?: {
    id: string;
    startedAt: number;
    finishedAt: number;
    rows?: number;
    message?: string;
    warning?: string;
  };
  check?: ReportedCheck;
  /** When a source last got data. */
  loadedAt?: number;
  /** For a skip: some model or test failed in the same command. */
  amidFailure?: boolean;
  task?: Task;
  /** For a failure: the page of the job that ran the command. */
  url?: string;
}

/** One `run_results.json` or file of source freshness. */
export interface Build {
  invocation: string;
  at: number;
  /** The profile's target, if the command named one. */
  target?: string;
  results: NodeResult[];
  /** By node, the relation that it built, or for a test those that it read. */
  relations: Record<string, string[]>;
  /** For the sender. */
  note?: string;
}

export function freshnessOf(id: string): string {
  return `freshness of ${id}`;
}

export function invocationOf({ metadata }: Header): string {
  return metadata.invocation_id || `dbt-${metadata.generated_at}`;
}

function unquoted(sql: string): string {
  return sql.replace(/["`[\]]/g, '').toLowerCase();
}

function relationsOf(result: Result): string[] {
  const { relation_name: built, compiled_code: sql } = result;
  if (!isTest(result)) {
    return built ? [unquoted(built)] : [];
  }
  const read = [...unquoted(sql ?? '').matchAll(RELATION)];
  return [...new Set(read.map(([, relation]) => relation))];
}

function outcomeOfCheck({
  state,
  severity,
}: ReportedCheck): NodeResult['outcome'] {
  if (state === 'pending') {
    return 'skipped';
  }
  return isBad(state) && severity === 'error' ? 'bad' : 'good';
}

function outcomeOfModel(result: Result): NodeResult['outcome'] {
  if (wasLeftAlone(result)) {
    return 'reused';
  }
  const outcomes = { succeeded: 'good', cancelled: 'skipped' } as const;
  return outcomes[stateOf(result) as keyof typeof outcomes] ?? 'bad';
}

function toNodeResult(
  result: Result,
  artifact: Artifact,
  at: number,
  warning: string | undefined,
): NodeResult[] {
  const { unique_id: subject, kind, message } = result;
  const id = invocationOf(artifact);
  if (artifact.type !== 'run-results' || kind === 'source') {
    const check = toFreshnessCheck(result);
    return [
      {
        subject: freshnessOf(subject),
        outcome: outcomeOfCheck(check),
        at,
        check,
        run:
          kind === 'source' ? { id, startedAt: at, finishedAt: at } : undefined,
        loadedAt: instant.safeParse(result.max_loaded_at).data,
      },
    ];
  }
  if (isModel(result)) {
    const outcome = outcomeOfModel(result);
    const finishedAt = Math.min(result.finishedAt ?? at, at);
    const run = {
      id,
      startedAt: Math.min(result.startedAt ?? finishedAt, finishedAt),
      finishedAt,
      rows: result.adapter_response?.rows_affected,
      message: (outcome === 'bad' && message) || undefined,
      warning,
    };
    return [{ subject, outcome, at, run }];
  }
  // A test that dbt has reused keeps its result.
  if (!isTest(result) || wasLeftAlone(result)) {
    return [];
  }
  const check = toTestCheck(result);
  return [{ subject, outcome: outcomeOfCheck(check), at, check }];
}

/** Validates a file of results. Throws an `InputError` that names the field at fault. */
export async function readBuild(
  body: unknown,
  header: Header & Pick<Artifact, 'type'>,
  sources: Sources,
  now: number,
): Promise<Build> {
  const file = parseResultsFile(body);
  const artifact = {
    ...file,
    ...header,
    results: await mapInTurns(file.results, parseResult),
  };
  const { results: work, note } = workOf(artifact);
  const at = Math.min(header.metadata.generated_at, now);
  const hooks = work.filter(
    each =>
      each.kind === 'operation' && each.status !== 'skipped' && isFault(each),
  );
  const warning =
    hooks.length > 0
      ? `The hook ${listNames(hooks.map(hook => hook.name))} failed.`
      : undefined;
  const scrub = (text?: string | null): string | undefined =>
    text ? scrubbed(sources, text, MAX_MESSAGE) : undefined;

  const relations: Build['relations'] = {};
  const results = (
    await mapInTurns(work, result => {
      relations[result.unique_id] = relationsOf(result);
      const words = {
        message: scrub(result.message),
        error: scrub(result.error),
      };
      return toNodeResult({ ...result, ...words }, artifact, at, warning);
    })
  ).flat();
  const amidFailure = results.some(({ outcome }) => outcome === 'bad');
  const target = file.args?.target;
  return {
    invocation: invocationOf(header),
    at,
    target: typeof target === 'string' ? target : undefined,
    results: results.map(result =>
      result.outcome === 'skipped' ? { ...result, amidFailure } : result,
    ),
    relations,
    note: note ?? warning,
  };
}
