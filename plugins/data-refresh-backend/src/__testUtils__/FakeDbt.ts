import { randomUUID } from 'node:crypto';
import { mapValues, pickBy } from 'lodash';

const kindOf = name =>
  /^(source|seed|snapshot|exposure|test)\./.exec(name)?.[1] ?? 'model';
const bare = name =>
  name.replace(/^(source|seed|snapshot|exposure|test)\./, '');
const idOf = name => `${kindOf(name)}.shop.${bare(name)}`;

/**
 * Writes a project's artifacts in the shape that dbt.interop.test.ts gets from
 * dbt 1.11. `nodes` are upstream first, each with `reads` and any fields of the manifest.
 */
export class FakeDbt {
  constructor(
    private readonly clock: { now: number },
    public nodes,
  ) {}

  /** `outcomes` has the statuses other than success. What reads a failure is skipped. */
  run(
    outcomes = {},
    { select = undefined, schema = 'prod', target = undefined } = {},
  ) {
    const invocation = randomUUID();
    const manifest = this.manifest({ schema, invocation });
    const broken = new Set();
    const relation = name => `"dw"."${schema}"."${bare(name)}"`;
    const results = Object.entries<any>(this.nodes).flatMap(
      ([name, { reads = [], config }]) => {
        const kind = kindOf(name);
        const isSkipped = reads.some(each => broken.has(each));
        const isRun =
          !['source', 'exposure'].includes(kind) &&
          config?.materialized !== 'ephemeral' &&
          (!select || select.includes(name));
        const good = kind === 'test' ? 'pass' : 'success';
        const status = isSkipped ? 'skipped' : (outcomes[name] ?? good);
        if (isSkipped || (isRun && ['error', 'fail'].includes(status))) {
          (kind === 'test' && !isSkipped ? reads : [name]).forEach(each =>
            broken.add(each),
          );
        }
        const hasSql = !isSkipped && kind !== 'seed';
        return isRun
          ? {
              unique_id: idOf(name),
              status,
              message: status === good ? 'OK' : 'It went wrong',
              timing: isSkipped
                ? []
                : [{ started_at: this.tick(), completed_at: this.tick() }],
              adapter_response:
                status === 'success' ? { rows_affected: 5 } : {},
              compiled_code: hasSql
                ? `select * from ${relation(reads[0] ?? 'nothing')}`
                : null,
              relation_name: hasSql && kind !== 'test' ? relation(name) : null,
            }
          : [];
      },
    );
    const metadata = this.metadata('run-results/v6', invocation);
    return {
      manifest,
      results: { metadata, results, args: { which: 'build', target } },
    };
  }

  manifest({ schema = 'prod', invocation = randomUUID() } = {}) {
    const all = Object.fromEntries(
      Object.entries<any>(this.nodes).map(
        ([name, { reads = [], ...fields }]) => [
          idOf(name),
          {
            name: bare(name),
            package_name: 'shop',
            database: 'dw',
            schema: kindOf(name) === 'source' ? 'raw' : schema,
            depends_on: { nodes: reads.map(idOf) },
            ...fields,
          },
        ],
      ),
    );
    const sections = {
      nodes: /^(?!source|exposure)/,
      sources: /^source/,
      exposures: /^exposure/,
    };
    return {
      metadata: {
        ...this.metadata('manifest/v12', invocation),
        project_name: 'shop',
      },
      ...mapValues(sections, ids => pickBy(all, (_, id) => ids.test(id))),
    };
  }

  freshness(name, status, loadedAt = this.clock.now) {
    return {
      metadata: this.metadata('sources/v3', randomUUID()),
      results: [
        {
          unique_id: idOf(name),
          status,
          max_loaded_at: new Date(loadedAt).toISOString(),
        },
      ],
    };
  }

  rename(from, to) {
    this.nodes = JSON.parse(JSON.stringify(this.nodes).replaceAll(from, to));
  }

  private tick() {
    return new Date((this.clock.now += 1000)).toISOString();
  }

  private metadata(schema, invocation) {
    return {
      dbt_schema_version: `https://schemas.getdbt.com/dbt/${schema}.json`,
      generated_at: this.tick(),
      invocation_id: invocation,
    };
  }
}
