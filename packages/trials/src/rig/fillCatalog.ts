import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { stringifyEntityRef, type Entity } from '@backstage/catalog-model';
import { chunk, merge } from 'lodash';
import type { Database } from './Database';

// The catalog's own rule for what it indexes, which its package does not export.
const { buildEntitySearch } = require(
  join(
    dirname(require.resolve('@backstage/plugin-catalog-backend')),
    'database/operations/stitcher/buildEntitySearch.cjs.js',
  ),
) as { buildEntitySearch(uid: string, entity: Entity): object[] };

/**
 * Stores entities in the tables of Backstage's catalog as if it had processed
 * them, which for 10,000 would take it minutes. It serves them like any others.
 */
export async function fillCatalog(
  database: Database,
  entities: Entity[],
): Promise<void> {
  for (const some of chunk(entities, 1000)) {
    const rows = some.map(given => {
      const id = randomUUID();
      const entity = merge({ metadata: { uid: id, etag: id } }, given);
      return { id, ref: stringifyEntityRef(entity), entity };
    });
    await database.query(
      `with given as (
         select * from json_to_recordset($1) as (id text, ref text, entity text)
       ), state as (
         insert into catalog.refresh_state
           (entity_id, entity_ref, unprocessed_entity, processed_entity, errors, next_update_at, last_discovery_at)
         select id, ref, entity, entity, '[]', now() + interval '1 day', now() from given
       ), origin as (
         insert into catalog.refresh_state_references (source_key, target_entity_ref)
         select 'trial', ref from given
       ), final as (
         insert into catalog.final_entities (entity_id, entity_ref, final_entity, hash, last_updated_at)
         select id, ref, entity, id, now() from given
       )
       insert into catalog.search
       select * from json_populate_recordset(null::catalog.search, $2)`,
      [
        rows,
        rows.flatMap(({ id, entity }) => buildEntitySearch(id, entity)),
      ].map(each => JSON.stringify(each)),
    );
  }
  await database.query(
    'vacuum analyze catalog.search, catalog.final_entities, catalog.refresh_state',
  );
}
