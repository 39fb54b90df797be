import { isEmpty } from 'lodash';
import type { Report } from '../../reports/Report';
import { worstOfEach } from '../worstOfEach';
import {
  isWorkingCommand,
  listingsOfManifest,
  listingsOfResults,
  scopeOf,
} from './listings';
import {
  isDbt2,
  isModel,
  isTest,
  parseArtifact,
  type Artifact,
  type Result,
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

function readRunResults(artifact: Artifact, wanted: string[]): Report {
  const idle = whyNoWork(artifact);
  if (idle) {
    return { note: idle };
  }

  const scope = scopeOf(artifact);

  const results = artifact.results.filter(result => !isEphemeral(result));
  const allModels = results.filter(isModel);
  const selection = wanted.length
    ? new Selection(wanted, allModels)
    : undefined;
  // A test that did not run has no SQL to tell its model by.
  const isOfOthers = (result: Result): boolean =>
    isTest(result) &&
    selection?.hasTest(result) === false &&
    result.status !== 'skipped' &&
    !wasLeftAlone(result);
  const listings = listingsOfResults(
    {
      ...artifact,
      results: artifact.results.filter(result => !isOfOthers(result)),
    },
    scope,
  );
  const checks = worstOfEach([
    ...results
      // A test that dbt has reused keeps its result.
      .filter(result => isTest(result) && !wasLeftAlone(result))
      .filter(result => selection?.hasTest(result) ?? true)
      .map(result => toTestCheck(result, scope)),
    ...results.filter(({ kind }) => kind === 'source').map(toFreshnessCheck),
  ]);

  const models = allModels.filter(model => selection?.hasModel(model) ?? true);
  if (models.every(wasLeftAlone)) {
    const what =
      selection && allModels.length
        ? 'none of target.models'
        : 'no model, seed or snapshot';
    return {
      listings,
      checks: withSkipsJudged(checks, false),
      note: `dbt built ${what}, so this is not a refresh.`,
    };
  }

  const run = toRun(
    artifact,
    models,
    allModels,
    scope,
    selection?.missingFrom(models) ?? [],
  );
  return {
    run,
    listings,
    checks: withSkipsJudged(checks, run.status === 'failed'),
  };
}

/**
 * Reads one of dbt's artifacts, limited to `models` if any
 * are given. Throws an `InputError` that names the field at fault.
 */
export function readDbtArtifact(
  body: unknown,
  models: string[] | undefined,
): Report {
  const artifact = parseArtifact(body);
  if (artifact.type === 'manifest') {
    return {
      listings: listingsOfManifest(artifact),
      note: 'A manifest says which models and tests exist, and is not a refresh.',
    };
  }
  const report =
    artifact.type !== 'run-results'
      ? readFreshness(artifact)
      : readRunResults(artifact, models ?? []);
  return { ...report, at: artifact.metadata.generated_at };
}
