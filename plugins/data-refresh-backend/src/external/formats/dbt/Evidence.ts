import { pick, sortBy } from 'lodash';
import type { Report } from '../../reports/Report';
import { scopeOf, testName } from './listings';
import {
  isModel,
  isTest,
  type Artifact,
  type Manifest,
  type Result,
  type TestedNodes,
} from './parseArtifact';
import { reportOf, selectionOf, workOf } from './readDbtArtifact';
import { Selection } from './Selection';
import { wasLeftAlone } from './toRun';

/** Some of a file's results, without dbt's SQL and messages. */
type KeptFile = Artifact & { selection?: string };

/**
 * What dbt has said that may count once `target.models` is edited, or a
 * manifest comes: each test's last result, and those of the models in files
 * that were no refresh. A file that was a refresh has the others in its run.
 */
export interface Evidence {
  files: KeptFile[];
  /** From the newest manifest. */
  tested: TestedNodes;
  manifestAt: number;
}

export const NO_EVIDENCE: Evidence = { files: [], tested: {}, manifestAt: 0 };

function keepOnly(
  files: KeptFile[],
  test: (result: Result, file: KeptFile) => boolean,
): KeptFile[] {
  return files
    .map(file => ({
      ...file,
      results: file.results.filter(result => test(result, file)),
    }))
    .filter(file => file.results.length > 0);
}

/** Each node's newest result. A skip is kept beside it, since a skip ends no failure. */
function newestOnly(files: KeptFile[]): KeptFile[] {
  const keyOf = ({ unique_id: id, status }: Result): string =>
    `${status === 'skipped'} ${id}`;
  const newest = new Map(
    sortBy(files, file => file.metadata.generated_at).flatMap(file =>
      file.results.map(result => [keyOf(result), result] as const),
    ),
  );
  return keepOnly(files, result => newest.get(keyOf(result)) === result);
}

export function withManifest(
  evidence: Evidence,
  { metadata: { generated_at: at }, ids, tested }: Manifest,
): Evidence {
  const listed = new Set(ids);
  return at < evidence.manifestAt
    ? evidence
    : {
        tested,
        manifestAt: at,
        files: keepOnly(
          evidence.files,
          (result, { metadata }) =>
            listed.has(result.unique_id) || metadata.generated_at >= at,
        ),
      };
}

export function withResults(
  evidence: Evidence,
  artifact: Artifact,
  wanted: string[],
  wasRefresh: boolean,
): Evidence {
  const selection = selectionOf(artifact, wanted, {})!;
  const results = workOf(artifact)
    .results.filter(
      result =>
        !wasLeftAlone(result) &&
        (isTest(result) || (isModel(result) && !wasRefresh)),
    )
    .map(result => ({
      ...pick(result, 'unique_id', 'status', 'failures'),
      ...pick(result, 'kind', 'name', 'suffix', 'startedAt', 'finishedAt'),
      ...(result.kind === 'test' &&
        !selection.hasTest(result) && {
          seemsOn: selection.guessModels(result),
        }),
    }));
  const file = {
    ...pick(artifact, 'type', 'metadata', 'elapsed_time'),
    selection: scopeOf(artifact).selection,
    results,
  };
  return { ...evidence, files: newestOnly([...evidence.files, file]) };
}

/** The reports that the evidence gives under `wanted`, and the evidence that is still to be kept. */
export function takeIn(
  evidence: Evidence,
  wanted: string[],
): { reports: Report[]; rest: Evidence } {
  const { files, tested } = evidence;
  const reports = new Map(
    files.map(file => [
      file,
      reportOf(
        file,
        pick(file, 'selection'),
        selectionOf(file, wanted, tested),
      ),
    ]),
  );
  const selection = new Selection(wanted, [], tested);
  const withdrawn = Object.keys(tested)
    .filter(
      id =>
        wanted.length > 0 &&
        !tested[id]!.some(node => selection.hasModel(node)),
    )
    .map(testName);
  return {
    reports: [...reports.values(), { withdrawn }],
    rest: {
      ...evidence,
      files: keepOnly(
        files,
        (result, file) => isTest(result) || !reports.get(file)!.run,
      ),
    },
  };
}
