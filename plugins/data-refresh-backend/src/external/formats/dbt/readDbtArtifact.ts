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
import { whyNoWork } from './whyNoWork';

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
