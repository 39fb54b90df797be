import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { keyBy, mapValues } from 'lodash';
import { FakeDbt } from '../../__testUtils__/FakeDbt';
import { outlineOf } from './Outline';
import { parseManifest } from './parseManifest';
import { trimArtifact } from './reading/trimArtifact';
import { toListing } from './toListing';

const EXAMPLE = `${__dirname}/../../../../../examples/dbt/artifacts`;

async function itemsOf(text) {
  const trimmed = await trimArtifact(Readable.from([Buffer.from(text)]));
  const nodes = await parseManifest(JSON.parse(trimmed));
  return keyBy(
    toListing(nodes, outlineOf(nodes, 1), 'warehouse').items,
    'name',
  );
}

const listed = (nodes, more = {}) =>
  itemsOf(
    JSON.stringify({ ...new FakeDbt({ now: 0 }, nodes).manifest(), ...more }),
  );

describe('the listing of a manifest', () => {
  it('has what real dbt made of the example', async () => {
    const items = await itemsOf(readFileSync(`${EXAMPLE}/manifest.json`));
    expect(mapValues(items, 'refresh.kind')).toEqual({
      lots: 'static',
      roasts: 'static',
      roasted_lots: 'live',
      roast_yields: 'reported',
      bean_costs: 'reported',
      cupping_scores: 'reported',
      roastery_review: 'live',
      roast_log: 'live',
    });
    expect(items.bean_costs).toMatchObject({
      owners: ['finance'],
      tags: ['costs'],
      reads: ['model.roastery.roast_yields'],
      table: { source: 'warehouse', schema: 'roastery', name: 'bean_costs' },
    });
    expect(items.roastery_review).toMatchObject({
      type: 'dashboard',
      title: 'Roastery review',
      owners: ['operations'],
    });
  });

  it('takes owners and schedules from meta, and names from versions and aliases', async () => {
    const meta = {
      owner: [{ email: 'a@example.com' }, 7],
      data_refresh: {
        schedule: { every: '1h' },
        tier: 1,
        runbook: 'https://example.com',
      },
    };
    const { orders_v2: orders } = await listed(
      {
        orders: { version: 2, alias: 'fct', group: 'sales', config: { meta } },
      },
      {
        groups: {
          'group.shop.sales': {
            name: 'sales',
            owner: { email: ['b@example.com'] },
          },
        },
      },
    );
    expect(orders).toMatchObject({
      owners: ['a@example.com', 'sales', 'b@example.com'],
      schedule: { every: '1h' },
      tier: 1,
      runbook: 'https://example.com',
      table: { name: 'fct' },
    });
  });

  it('gives a deadline only to what is built or measured here', async () => {
    const items = await listed({
      'source.unruled': { freshness: { warn_after: { count: null } } },
      'source.ruled': { config: { freshness: { warn_after: { count: 0 } } } },
      'snapshot.history': {},
      inlined: { config: { materialized: 'ephemeral' } },
      foreign: { package_name: 'finance', original_file_path: '' },
    });
    expect(mapValues(items, 'refresh.kind')).toEqual({
      unruled: 'static',
      ruled: 'reported',
      history: 'reported',
      inlined: 'live',
      foreign: 'static',
    });
    expect(items.inlined.table).toBeUndefined();
    expect(items.foreign).toMatchObject({
      onlyIfRead: true,
      readsTables: [{ name: 'foreign' }],
    });
  });

  it('follows an exposure through a metric to its model', async () => {
    const reads = id => ({ depends_on: { nodes: [id] } });
    const { board } = await listed(
      { orders: {}, 'exposure.board': reads('metric.shop.total') },
      {
        metrics: { 'metric.shop.total': reads('semantic_model.shop.sales') },
        semantic_models: {
          'semantic_model.shop.sales': reads('model.shop.orders'),
        },
      },
    );
    expect(board.reads).toEqual(['model.shop.orders']);
  });
});
