import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { CliError } from '../CliError';

export const MANIFEST = 'manifest.json';
export const RUN_RESULTS = 'run_results.json';
export const RESULTS = ['sources.json', 'freshness.json', RUN_RESULTS];
// The manifest goes last, so that no failure ends before the new results are in.
export const ARTIFACTS = [...RESULTS, MANIFEST];

/** One file, or the artifacts of a folder, which must have one of `needed`. */
export async function findArtifacts(
  path: string,
  needed: string[],
): Promise<string[]> {
  if (existsSync(path) && !(await stat(path)).isDirectory()) {
    return [path];
  }
  const files = ARTIFACTS.map(name => join(path, name)).filter(file =>
    existsSync(file),
  );
  if (!files.some(file => needed.includes(basename(file)))) {
    throw new CliError(
      `There is no ${needed.join(' or ')} in ${path}. Run dbt first, or name its target folder.`,
    );
  }
  return files;
}
