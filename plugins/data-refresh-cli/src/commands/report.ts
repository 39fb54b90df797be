import { readFile } from 'node:fs/promises';
import type { Receipt } from 'backstage-plugin-data-refresh-common';
import type { Command } from 'commander';
import { CliError } from '../CliError';
import { counted } from '../output/words';
import { explain } from '../portal/explain';
import { onDashboard } from '../portal/onDashboard';
import type { Session } from '../Session';
import { DASHBOARD } from './arguments';
import { ARTIFACTS, findArtifacts, RESULTS } from './dbtFiles';
import { addReportProject } from './reportProject';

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
  const report = program
    .command('report')
    .description("send another tool's results");
  addReportProject(report, session);
  report
    .command('dbt')
    .description(`send dbt's ${ARTIFACTS.join(', ')}`)
    .argument('<dashboard>', DASHBOARD)
    .argument('[path]', "dbt's target folder, or one file", 'target')
    .action(async (typed: string, path: string) => {
      const client = session.connect();
      const receipts = [];
      // One bad file must not keep the others from the portal.
      const failures = [];
      for (const file of await findArtifacts(path, RESULTS)) {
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
