import { createServer } from 'node:http';
import {
  stringifyEntityRef,
  RELATION_OWNED_BY,
  type Entity,
} from '@backstage/catalog-model';
import express, { type Request } from 'express';
import { OWN_GROUPS } from './entities';
import { listen } from './listen';

const PAGE_SIZE = 500;

function isOwn(entity: Entity | undefined): boolean {
  return !!entity?.relations?.some(
    ({ type, targetRef }) =>
      type === RELATION_OWNED_BY && OWN_GROUPS.includes(targetRef),
  );
}

function isForUser(request: Request): boolean {
  const [, claims = ''] = request.get('Authorization')?.split('.') ?? [];
  return Buffer.from(claims, 'base64url').includes('"obo"');
}

/**
 * Stands in for Backstage's catalog, behind the real client, so that a trial
 * measures this plugin and not the catalog's processing. It has no Locations, and knows no other filter.
 * A user sees what their groups own, as the conditional policy says.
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
        const seen = isForUser(request) ? all.filter(isOwn) : all;
        const start = Number(request.query.cursor ?? 0);
        const end = start + PAGE_SIZE;
        response.json({
          items: seen.slice(start, end),
          pageInfo: { nextCursor: end < seen.length ? `${end}` : undefined },
        });
      })
      .post('/entities/by-refs', ({ body }, response) => {
        const refs: string[] = body.entityRefs;
        response.json({ items: refs.map(ref => this.byRef.get(ref) ?? null) });
      })
      .get('/entities/by-name/:kind/:namespace/:name', (request, response) => {
        const entity = this.byRef.get(stringifyEntityRef(request.params));
        response.status(entity ? 200 : 404).json(entity ?? {});
      })
      .post(
        '/.well-known/backstage/permissions/apply-conditions',
        ({ body }, response) => {
          const decide = (ref: string): string =>
            isOwn(this.byRef.get(ref)) ? 'ALLOW' : 'DENY';
          const asked: { id: string; resourceRef: string | string[] }[] =
            body.items;
          response.json({
            items: asked.map(({ id, resourceRef: refs }) => ({
              id,
              result: Array.isArray(refs) ? refs.map(decide) : decide(refs),
            })),
          });
        },
      );
  }
}
