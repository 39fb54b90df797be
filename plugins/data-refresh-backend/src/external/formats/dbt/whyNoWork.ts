import { isEmpty } from 'lodash';
import type { Artifact, Result } from './parseArtifact';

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
export function whyNoWork({ args, results }: Artifact): string | undefined {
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
