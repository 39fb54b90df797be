import { randomUUID } from 'node:crypto';
import { range } from 'lodash';

const TESTS_A_MODEL = 3;
const LAYERS = 6;

/** These give each node the bulk that it has in a real manifest. */
const SQL = `select ${range(60)
  .map(n => `column_${n}`)
  .join(', ')} from`;
const COLUMNS = Object.fromEntries(
  range(25).map(n => [
    `column_${n}`,
    {
      name: `column_${n}`,
      description: 'What it holds.',
      meta: {},
      data_type: null,
      constraints: [],
      tags: [],
    },
  ]),
);

interface Node {
  id: string;
  name: string;
  reads: string[];
}

/** The files of one `dbt build`, as text. */
export interface BuildFiles {
  manifest: string;
  results: string;
}

function node(kind: string, name: string, reads: string[]): Node {
  return { id: `${kind}.shop.${name}`, name, reads };
}

function relationOf(id: string): string {
  return `"warehouse"."analytics"."${id.split('.')[2]}"`;
}

/** A made-up dbt project in layers. Each model reads two of the layer above, and each dashboard three of the last. */
export class DbtProject {
  private readonly models: Node[];
  private readonly tests: Node[];
  private readonly dashboards: Node[];

  constructor(models: number, dashboards: number) {
    const width = Math.ceil(models / LAYERS);
    const inLayer = (layer: number, n: number): string =>
      `model.shop.m${Math.min(layer * width + (n % width), models - 1)}`;
    this.models = range(models).map(n => {
      const above = Math.floor(n / width) - 1;
      // Much of a real project rests on one model.
      const other = above === 0 && n % 10 === 1 ? 0 : n * 7 + 1;
      return node(
        'model',
        `m${n}`,
        above < 0 ? [] : [inLayer(above, n), inLayer(above, other)],
      );
    });
    this.tests = this.models.flatMap(({ id, name }) =>
      range(TESTS_A_MODEL).map(n =>
        node('test', `not_null_${name}_column_${n}`, [id]),
      ),
    );
    this.dashboards = range(dashboards).map(n =>
      node(
        'exposure',
        `d${n}`,
        range(3).map(k => inLayer(LAYERS - 1, n * 3 + k)),
      ),
    );
  }

  /** How many entities it has. */
  get size(): number {
    return this.models.length + this.dashboards.length;
  }

  /** The ids of all that read a model, at any depth. */
  below(name: string): Set<string> {
    const reached = new Set([`model.shop.${name}`]);
    for (const { id, reads } of [...this.models, ...this.dashboards]) {
      if (reads.some(each => reached.has(each))) {
        reached.add(id);
      }
    }
    reached.delete(`model.shop.${name}`);
    return reached;
  }

  /** A build that ends `at` some time, in which the model `broken` fails. */
  build(broken?: string, at = Date.now()): BuildFiles {
    const now = new Date(at).toISOString();
    const invocation = randomUUID();
    const metadata = (schema: string): object => ({
      dbt_schema_version: `https://schemas.getdbt.com/dbt/${schema}.json`,
      generated_at: now,
      invocation_id: invocation,
      project_name: 'shop',
    });
    const section = (nodes: Node[]): object =>
      Object.fromEntries(
        nodes.map(({ id, name, reads }) => [
          id,
          {
            name,
            unique_id: id,
            package_name: 'shop',
            database: 'warehouse',
            schema: 'analytics',
            config: { materialized: 'table', meta: {} },
            depends_on: { nodes: reads },
            raw_code: SQL,
            compiled_code: SQL,
            columns: id.startsWith('model') ? COLUMNS : {},
          },
        ]),
      );
    const skipped = this.below(broken ?? '');
    const result = ({ id, name, reads }: Node): object => {
      const isTest = id.startsWith('test');
      const isSkipped = isTest
        ? skipped.has(reads[0]) || reads[0] === `model.shop.${broken}`
        : skipped.has(id);
      const good = isTest ? 'pass' : 'success';
      const status = name === broken ? 'error' : good;
      return {
        unique_id: id,
        status: isSkipped ? 'skipped' : status,
        timing: ['compile', 'execute'].map(step => ({
          name: step,
          started_at: now,
          completed_at: now,
        })),
        adapter_response: { rows_affected: 1000 },
        message: 'SELECT 1000',
        compiled_code: `${SQL} ${relationOf(reads[0] ?? id)}`,
        relation_name: isTest ? null : relationOf(id),
      };
    };
    const nodes = [...this.models, ...this.tests];
    return {
      manifest: JSON.stringify({
        metadata: metadata('manifest/v12'),
        nodes: section(nodes),
        sources: {},
        exposures: section(this.dashboards),
      }),
      results: JSON.stringify({
        metadata: metadata('run-results/v6'),
        results: nodes.map(result),
        args: { which: 'build' },
      }),
    };
  }
}
