import { isEmpty } from 'lodash';
import type { Report } from '../../reports/Report';
import { worstOfEach } from '../worstOfEach';
import {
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
import { toRun } from './toRun';

const WORKING_COMMANDS = ['build', 'run', 'seed', 'snapshot', 'test'];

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
function whyNoWork({ args, results }: Artifact): string | undefined {
  if (args?.empty || args?.sample) {
    return 'A run with --empty or --sample is not a refresh.';
  }
  // `retry` can repeat any command, so only the results show what ran.
  if (!args?.which || args.which === 'retry') {
    return results.every(looksCompiled)
      ? 'Nothing shows that dbt built or tested anything. A compile or docs run is not a refresh.'
      : undefined;
  }
  return WORKING_COMMANDS.includes(args.which)
    ? undefined
    : 'A compile or docs run is not a refresh, nor is any command but build, run, seed and snapshot.';
}

/** dbt chose not to build the model, which is neither a refresh nor a fault. */
function wasLeftAlone({ status }: Result): boolean {
  return status === 'no-op' || status === 'reused';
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

  const { results } = artifact;
  const allModels = results.filter(isModel);
  const selection = wanted.length
    ? new Selection(wanted, allModels)
    : undefined;
  const checks = worstOfEach([
    ...results
      .filter(result => isTest(result) && (selection?.hasTest(result) ?? true))
      .map(toTestCheck),
    ...results.filter(({ kind }) => kind === 'source').map(toFreshnessCheck),
  ]);

  const models = allModels.filter(model => selection?.hasModel(model) ?? true);
  const attempted = models.filter(model => !wasLeftAlone(model));
  if (!attempted.length) {
    const what =
      selection && allModels.length
        ? 'none of target.models'
        : 'no model, seed or snapshot';
    return {
      checks: withSkipsJudged(checks, false),
      note: `dbt built ${what}, so this is not a refresh.`,
    };
  }

  const missing = selection?.missingFrom(attempted) ?? [];
  const warnings = missing.length
    ? [`This run did not build ${missing.join(', ')}.`]
    : [];
  const run = toRun(artifact, attempted, warnings);
  return { run, checks: withSkipsJudged(checks, run.status === 'failed') };
}

/**
 * Reads dbt's `run_results.json` or `sources.json`, limited to `models` if any
 * are given. Throws an `InputError` that names the field at fault.
 */
export function readDbtArtifact(
  body: unknown,
  models: string[] | undefined,
): Report {
  const artifact = parseArtifact(body);
  const report = artifact.isFreshness
    ? readFreshness(artifact)
    : readRunResults(artifact, models ?? []);
  return { ...report, at: artifact.metadata.generated_at };
}
