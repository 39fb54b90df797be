import { isEmpty } from 'lodash';
import type { Report } from '../../reports/Report';
import { worstOfEach } from '../worstOfEach';
import {
  isWorkingCommand,
  listingsOfManifest,
  listingsOfResults,
  scopeOf,
  type Scope,
} from './listings';
import {
  isDbt2,
  isModel,
  isTest,
  type Artifact,
  type Manifest,
  type Result,
  type TestedNodes,
} from './parseArtifact';
import { Selection } from './Selection';
import {
  toFreshnessCheck,
  toMeasuredCheck,
  toTestCheck,
  withSkipsJudged,
} from './toCheck';
import { toRun, wasLeftAlone } from './toRun';

// What dbt 2 puts in place of a `ref` or a `source`, under `--empty` and `--sample`.
const EMPTY_INPUT = /\(select \* from [^()]{1,500} where false limit 0\)/;
const SAMPLED_INPUT =
  /\(select \* from [^()]{1,500} where [^']{1,300} >= [\w(]{0,30}'[\d-]{10}T[\d:.+Z]+'[^']{0,9} and [^']{1,300} < [\w(]{0,30}'[\d-]{10}T/;

/** dbt 2 writes neither flag in `args`, so only its SQL shows them. */
function readLessThanAll({ results }: Artifact): boolean {
  // A microbatch model always reads a range of time.
  const queries = results.flatMap(
    ({ kind, compiled_code: sql, batch_results: batches }) =>
      kind === 'model' && sql && !batches ? sql : [],
  );
  return (
    queries.some(sql => SAMPLED_INPUT.test(sql)) ||
    // An author may write such a query in a model or two.
    queries.filter(sql => EMPTY_INPUT.test(sql)).length > queries.length / 2
  );
}

/** Compiling marks every node `success`, with no word from the database. */
function looksCompiled(result: Result): boolean {
  return (
    result.kind === 'operation' ||
    (result.status === 'success' &&
      !result.message &&
      isEmpty(result.adapter_response))
  );
}

/** Why the results say nothing about the data, if the command neither built nor tested it. */
function whyNoWork(artifact: Artifact): string | undefined {
  const { args, results } = artifact;
  if (
    args?.empty ||
    args?.sample ||
    (isDbt2(artifact) && readLessThanAll(artifact))
  ) {
    return 'A run with --empty or --sample is not a refresh.';
  }
  // `retry` can repeat any command, so only the results show what ran.
  if (!args?.which || args.which === 'retry') {
    return results.every(looksCompiled)
      ? 'Nothing shows that dbt built or tested anything. A compile or docs run is not a refresh.'
      : undefined;
  }
  return isWorkingCommand(args.which)
    ? undefined
    : 'A compile or docs run is not a refresh, nor is any command but build, run, seed and snapshot.';
}

/** dbt 2 lists an ephemeral model as skipped. A real skip gives its cause. */
function isEphemeral({ kind, status, message }: Result): boolean {
  return kind === 'model' && status === 'skipped' && message === 'Skipped';
}

function readFreshness({ results }: Artifact): Report {
  return {
    checks: worstOfEach([
      ...results.map(toFreshnessCheck),
      toMeasuredCheck(results),
    ]),
    note: 'Source freshness is kept as checks, and is not a refresh.',
  };
}

/** The results that say something of the data, or else why there are none. */
export function workOf(artifact: Artifact): {
  results: Result[];
  note?: string;
} {
  const note =
    artifact.type === 'run-results' ? whyNoWork(artifact) : undefined;
  return {
    results: note ? [] : artifact.results.filter(each => !isEphemeral(each)),
    note,
  };
}

export function selectionOf(
  { results }: Artifact,
  wanted: string[],
  tested: TestedNodes,
): Selection | undefined {
  return wanted.length > 0
    ? new Selection(wanted, results.filter(isModel), tested)
    : undefined;
}

/** The run and the checks that some of a file's results give. */
export function reportOf(
  artifact: Artifact,
  scope: Scope,
  selection?: Selection,
): Report {
  const { results, metadata } = artifact;
  const checks = worstOfEach([
    ...results
      // A test that dbt has reused keeps its result.
      .filter(result => isTest(result) && !wasLeftAlone(result))
      .filter(result => selection?.hasTest(result) ?? true)
      .map(result => toTestCheck(result, scope)),
    ...results.filter(({ kind }) => kind === 'source').map(toFreshnessCheck),
  ]);
  const allModels = results.filter(isModel);
  const models = allModels.filter(
    model => selection?.hasModel(model.unique_id) ?? true,
  );
  const at = metadata.generated_at;
  if (models.every(wasLeftAlone)) {
    const what =
      selection && allModels.length
        ? 'none of target.models'
        : 'no model, seed or snapshot';
    const note = `dbt built ${what}, so this is not a refresh.`;
    return { at, checks: withSkipsJudged(checks, false), note };
  }

  const missing = selection?.missingFrom(models) ?? [];
  const run = toRun(artifact, models, allModels, scope, missing);
  return { at, run, checks: withSkipsJudged(checks, run.status === 'failed') };
}

/** Reads one of dbt's artifacts for a dashboard, limited to the `wanted` models if there are any. */
export function readDbtArtifact(
  artifact: Artifact | Manifest,
  wanted: string[] = [],
  tested: TestedNodes = {},
): Report {
  if (artifact.type === 'manifest') {
    return {
      listings: listingsOfManifest(artifact),
      note: 'A manifest says which models and tests exist, and is not a refresh.',
    };
  }
  const at = artifact.metadata.generated_at;
  if (artifact.type !== 'run-results') {
    return { ...readFreshness(artifact), at };
  }
  const { results, note } = workOf(artifact);
  if (note) {
    return { note, at };
  }

  const scope = scopeOf(artifact);
  const selection = selectionOf({ ...artifact, results }, wanted, tested);
  // A test that did not run has no SQL to tell its model by.
  const listed = artifact.results.filter(
    result =>
      !isTest(result) ||
      selection?.hasTest(result) !== false ||
      result.status === 'skipped' ||
      wasLeftAlone(result),
  );
  return {
    ...reportOf({ ...artifact, results }, scope, selection),
    listings: listingsOfResults({ ...artifact, results: listed }, scope),
  };
}
