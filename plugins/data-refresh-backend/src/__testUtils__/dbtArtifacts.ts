import { randomUUID } from 'node:crypto';

// These have the shape that dbt.interop.test.ts gets from dbt 1.11.

function metadata(schema, now, version = '1.11.17') {
  return {
    dbt_schema_version: `https://schemas.getdbt.com/dbt/${schema}.json`,
    dbt_version: version,
    generated_at: new Date(now).toISOString(),
    invocation_id: randomUUID(),
  };
}

/** `orders` is a model. Other nodes are named as `test.unique_id` or `seed.countries`. */
function idOf(node) {
  const [, kind = 'model', name] =
    /^(?:(model|test|seed|snapshot|source|operation)\.)?(.*)$/.exec(node)!;
  return name.includes('/')
    ? `${kind}.${name.replace('/', '.')}`
    : `${kind}.shop.${name}`;
}

/** `nodes` gives each node's status, or its whole result. */
function results(nodes) {
  return Object.entries(nodes).map(([node, result]: [string, any]) => ({
    unique_id: idOf(node),
    timing: [],
    adapter_response: {},
    message: null,
    ...(typeof result === 'string' ? { status: result } : result),
  }));
}

/** The `run_results.json` of a command such as `run --select orders`, or `retry` after a build. */
export function runResults(now, command, nodes) {
  const [which, , ...select] = command.split(' ');
  return {
    metadata: metadata('run-results/v6', now),
    results: results(nodes),
    elapsed_time: 1,
    args: {
      which: which === 'retry' ? 'build' : which,
      invocation_command: `dbt ${command}`,
      select,
      exclude: [],
      indirect_selection: 'eager',
    },
  };
}

/** As dbt 2's source writes it: with no selection, and the time of all nodes added up. */
export function runResults2(now, which, nodes) {
  return {
    metadata: metadata('run-results/v6', now, '2.0.9'),
    results: results(nodes),
    elapsed_time: 64 * 60,
    args: { command: which, which, full_refresh: false },
  };
}

export function freshness(now, nodes, schema = 'sources/v3') {
  return { metadata: metadata(schema, now), results: results(nodes) };
}

/** `tested` gives the model of some of the tests. */
export function manifest(now, nodes, tested = {}) {
  const ofKind = isSource =>
    Object.fromEntries(
      nodes
        .filter(node => node.startsWith('source.') === isSource)
        .map(node => [
          idOf(node),
          { config: {}, attached_node: tested[node] && idOf(tested[node]) },
        ]),
    );
  return {
    metadata: metadata('manifest/v12', now),
    nodes: ofKind(false),
    sources: ofKind(true),
  };
}
