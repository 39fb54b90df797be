import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Receipt } from 'backstage-plugin-data-refresh-common';
import type { Command } from 'commander';
import { CliError } from '../CliError';
import { counted } from '../output/words';
import { explain } from '../portal/explain';
import { onDashboard } from '../portal/onDashboard';
import type { Session } from '../Session';
import { DASHBOARD } from './arguments';

const RESULTS = ['sources.json', 'freshness.json', 'run_results.json'];
// The manifest goes last, so that no failure ends before the new results are in.
const ARTIFACTS = [...RESULTS, 'manifest.json'];

type Nodes = Record<
  string,
  {
    config?: { materialized?: string };
    attached_node?: string;
    depends_on?: { nodes?: string[] };
  }
>;

/** A manifest can be far larger than a request, and only its nodes and what its tests are on are read. */
function withoutNodeDetails(artifact: Record<string, unknown>): object {
  if (!artifact.nodes) {
    return artifact;
  }
  const outline = (nodes: unknown): Nodes =>
    Object.fromEntries(
      Object.entries((nodes ?? {}) as Nodes).map(([id, node]) => [
        id,
        {
          config: { materialized: node.config?.materialized },
          ...(/^(unit_)?test\./.test(id) && {
            attached_node: node.attached_node,
            depends_on: { nodes: node.depends_on?.nodes },
          }),
        },
      ]),
    );
  return {
    metadata: artifact.metadata,
    nodes: outline(artifact.nodes),
    sources: outline(artifact.sources),
    unit_tests: outline(artifact.unit_tests),
  };
}

async function findArtifacts(path: string): Promise<string[]> {
  if (existsSync(path) && !(await stat(path)).isDirectory()) {
    return [path];
  }
  const files = ARTIFACTS.map(name => join(path, name)).filter(file =>
    existsSync(file),
  );
  if (!files.some(file => RESULTS.includes(basename(file)))) {
    throw new CliError(
      `There is no ${RESULTS.join(' or ')} in ${path}. Run dbt first, or name its target folder.`,
    );
  }
  return files;
}

async function readArtifact(file: string): Promise<object> {
  const text = new TextDecoder().decode(await readFile(file));
  try {
    return withoutNodeDetails(Object(JSON.parse(text)));
  } catch (error) {
    throw new CliError(
      `It is not JSON in UTF-8 (${explain(error)}). Send the file as dbt wrote it.`,
    );
  }
}

function describe({
  file,
  runId,
  checks,
  note,
}: Receipt & { file: string }): string {
  return `${file}: recorded ${runId ? 'a run' : 'no run'} and ${counted(checks, 'check')}. ${note ?? ''}`.trimEnd();
}

export function addReport(program: Command, session: Session): void {
  program
    .command('report')
    .description("send another tool's results")
    .command('dbt')
    .description(`send dbt's ${ARTIFACTS.join(', ')}`)
    .argument('<dashboard>', DASHBOARD)
    .argument('[path]', "dbt's target folder, or one file", 'target')
    .action(async (typed: string, path: string) => {
      const client = session.connect();
      const receipts = [];
      // One bad file must not keep the others from the portal.
      const failures = [];
      for (const file of await findArtifacts(path)) {
        try {
          const artifact = await readArtifact(file);
          const receipt = await onDashboard(client, typed, ref =>
            client.reportDbt(ref, artifact),
          );
          receipts.push({ file, ...receipt });
        } catch (error) {
          failures.push(`${file} was not recorded. ${explain(error)}`);
        }
      }
      session.print(receipts, receipts.map(describe).join('\n'));
      if (failures.length > 0) {
        throw new CliError(failures.join('\n'));
      }
    });
}
