import { createHash } from 'node:crypto';
import type { Entity } from '@backstage/catalog-model';
import type { Knex } from 'knex';
import { getMark, setMark } from '../platform/database/marks';

/** A number that differs once a reading of the catalog has found a dashboard's entity changed, new or gone. */
export function getCatalogDigest(db: Knex): Promise<number | null> {
  return getMark(db, 'catalog_digest');
}

/** Works out that number. An entity's `etag` stands for the fields that were not read. */
export class CatalogDigest {
  private readonly hash = createHash('sha256');

  add(entities: Entity[]): void {
    this.hash.update(JSON.stringify(entities));
  }

  async save(db: Knex): Promise<void> {
    const digest = this.hash.digest().readUIntBE(0, 6);
    if (digest !== (await getCatalogDigest(db))) {
      await setMark(db, 'catalog_digest', digest);
    }
  }
}
