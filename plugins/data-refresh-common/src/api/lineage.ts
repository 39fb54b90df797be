import { z } from 'zod';
import { ITEM_TYPES } from './dashboard';
import { count, instant } from './parts';
import { VERDICTS } from './verdict';

const lineageNodeSchema = z
  .object({
    id: z.string().describe('For the edges of this reply, and nothing else'),
    side: z.enum(['self', 'upstream', 'downstream']),
    depth: count.describe('1 is direct'),
    cause: z
      .boolean()
      .describe('It has trouble of its own that nothing above it explains'),
    visibility: z
      .enum(['shown', 'hidden', 'gone'])
      .describe(
        'Nothing more is said of one that is `hidden` from the caller. One that is `gone` has left the catalog',
      ),
    entityRef: z.string().nullable(),
    title: z.string().nullable(),
    type: z.enum(ITEM_TYPES).nullable(),
    verdict: z.enum(VERDICTS).nullable(),
    lastSuccessAt: instant.nullable(),
    unknownTables: z
      .array(z.string())
      .describe('The tables that it reads and that nothing here watches'),
    untold: z
      .array(z.string())
      .describe('Why some of what it reads cannot be worked out, in sentences'),
  })
  .meta({ id: 'LineageNode' });

/** @public */
export type LineageNode = z.infer<typeof lineageNodeSchema>;

export const lineageSchema = z
  .object({
    nodes: z
      .array(lineageNodeSchema)
      .describe('Itself, then its upstreams and its dependants, nearest first'),
    edges: z
      .array(z.object({ from: z.string(), to: z.string() }))
      .describe('Data flows from `from` to `to`'),
  })
  .meta({ id: 'Lineage' });

/** @public */
export type Lineage = z.infer<typeof lineageSchema>;
