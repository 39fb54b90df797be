import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type {
  ArtifactQuery,
  ArtifactReceipt,
} from 'backstage-plugin-data-refresh-common';
import type { Command } from 'commander';
import { CliError } from '../CliError';
import { counted } from '../output/words';
import { explain } from '../portal/explain';
import type { Session } from '../Session';
import { ARTIFACTS, findArtifacts, MANIFEST, RUN_RESULTS } from './dbtFiles';

const TIMEOUT_MS = 10 * 60_000;

/**
 * Results go before the manifest, so that no failure ends until the new results
 * are in. Those with no SQL, as of `dbt seed`, go after it: like source
 * freshness, they do not show whether they are production's.
 */
async function inOrder(files: string[]): Promise<string[]> {
  const results = files.find(file => basename(file) === RUN_RESULTS);
  const hasSql =
    results && /"compiled_code": ?"/.test(await readFile(results, 'latin1'));
  const first = hasSql ? [RUN_RESULTS, MANIFEST] : [MANIFEST];
  return [
    ...first.flatMap(name => files.filter(file => basename(file) === name)),
    ...files.filter(file => !first.includes(basename(file))),
  ];
}

async function compress(file: string): Promise<Blob> {
  return new Blob([
    await pipeline(createReadStream(file), createGzip({ level: 1 }), buffer),
  ]);
}

/** The variables that Airflow gives a task's commands. */
function airflowTask(env: NodeJS.ProcessEnv): ArtifactQuery {
  return {
    dag: env.AIRFLOW_CTX_DAG_ID,
    dagRun: env.AIRFLOW_CTX_DAG_RUN_ID,
    task: env.AIRFLOW_CTX_TASK_ID,
    attempt: Number(env.AIRFLOW_CTX_TRY_NUMBER) || undefined,
  };
}

function describe({
  file,
  type,
  outcome,
  nodes,
  note,
}: ArtifactReceipt & { file: string }): string {
  const held = counted(nodes, type === 'manifest' ? 'node' : 'result');
  return `${file}: ${outcome}, with ${held}. ${note ?? ''}`.trimEnd();
}

export function addReportProject(report: Command, session: Session): void {
  report
    .command('project')
    .description(`send a dbt project's ${ARTIFACTS.join(', ')}`)
    .argument('<project>', 'its name under dataRefresh.projects')
    .argument('[path]', "dbt's target folder, or one file", 'target')
    .option(
      '--dag <id>',
      'the Airflow DAG that ran dbt (default: from the environment)',
    )
    .option('--dag-run <id>', "that DAG's run")
    .option('--task <id>', "that DAG's task")
    .option('--run-url <url>', 'the page of the job that ran dbt, for alerts')
    .action(async (project: string, path: string, given: ArtifactQuery) => {
      const client = session.connect(TIMEOUT_MS);
      const { dag, dagRun, task, attempt, runUrl } = {
        ...airflowTask(session.host.env),
        ...given,
      };
      const receipts = [];
      // One bad file must not keep the others from the portal.
      const failures = [];
      for (const file of await inOrder(await findArtifacts(path, ARTIFACTS))) {
        try {
          const receipt = await client.postArtifact(
            project,
            await compress(file),
            { dag, dagRun, task, attempt, runUrl },
          );
          receipts.push({ file, ...receipt });
          if (receipt.type === 'manifest' && receipt.outcome === 'ignored') {
            break;
          }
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
