import { createServer } from 'node:http';
import { stringifyEntityRef, type Entity } from '@backstage/catalog-model';
import express from 'express';
import { listen } from './listen';

const PAGE_SIZE = 500;

/**
 * Stands in for Backstage's catalog, behind the real client, so that a trial
 * measures this plugin and not the catalog's processing. It has no Locations, and knows no other filter.
 */
export class Catalog implements AsyncDisposable {
  static async start(entities: Entity[]): Promise<Catalog> {
    const catalog = new Catalog(entities);
    catalog.url = `http://127.0.0.1:${await listen(catalog.server)}`;
    return catalog;
  }

  url = '';
  /** While it holds, every request gets a 500. */
  failing = false;
  /** How many requests got one. */
  refused = 0;
  private readonly server = createServer(this.routes());
  private byRef = new Map<string, Entity>();

  private constructor(entities: Entity[]) {
    this.replace(entities);
  }

  replace(entities: Entity[]): void {
    this.byRef = new Map(entities.map(e => [stringifyEntityRef(e), e]));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.server.closeAllConnections();
    await this.server[Symbol.asyncDispose]();
  }

  private routes(): express.Express {
    return express()
      .use(express.json({ limit: '10mb' }), (_request, response, next) => {
        this.refused += Number(this.failing);
        return this.failing ? response.sendStatus(500) : next();
      })
      .get('/entities/by-query', (request, response) => {
        const ofLocations = request.query.filter === 'kind=Location';
        const all = ofLocations ? [] : [...this.byRef.values()];
        const start = Number(request.query.cursor ?? 0);
        const end = start + PAGE_SIZE;
        response.json({
          items: all.slice(start, end),
          pageInfo: { nextCursor: end < all.length ? `${end}` : undefined },
        });
      })
      .post('/entities/by-refs', ({ body }, response) => {
        const refs: string[] = body.entityRefs;
        response.json({ items: refs.map(ref => this.byRef.get(ref) ?? null) });
      })
      .get('/entities/by-name/:kind/:namespace/:name', (request, response) => {
        const entity = this.byRef.get(stringifyEntityRef(request.params));
        response.status(entity ? 200 : 404).json(entity ?? {});
      });
  }
}
