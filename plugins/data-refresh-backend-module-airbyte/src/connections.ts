import {
  toolUrl,
  type DiscoveredItem,
  type TableName,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { connectionSchema, toToolSchedule } from './schedule';
import type { AirbyteTarget } from './schemas';

/** The destinations whose table names are known, and how each spells a plain name. */
const SPELLINGS = new Map<string, (name: string) => string>([
  ['postgres', name => name],
  ['redshift', name => name],
  ['snowflake', name => name.toUpperCase()],
]);
/** Each destination has rules of its own for any other name. */
const PLAIN_NAME = /^[a-z_][a-z\d_]{0,62}$/;

export const listedConnectionSchema = connectionSchema.extend({
  connectionId: z.string(),
  name: z.string(),
  workspaceId: z.string(),
  destinationId: z.string(),
  tags: z.array(z.object({ name: z.string() })).default([]),
  namespaceDefinition: z.string().nullish(),
  namespaceFormat: z.string().nullish(),
  prefix: z.string().nullish(),
  configurations: z.object({
    streams: z
      .array(z.object({ name: z.string(), namespace: z.string().nullish() }))
      .nullish(),
  }),
});

export const destinationSchema = z.object({
  destinationId: z.string(),
  destinationType: z.string(),
  // Each type of destination has settings of its own.
  configuration: z
    .object({
      host: z.string(),
      port: z.int().optional(),
      database: z.string(),
      schema: z.string().optional(),
    })
    .optional()
    .catch(undefined),
});

type Connection = z.infer<typeof listedConnectionSchema>;
type Destination = z.infer<typeof destinationSchema>;

/** The schema that a stream goes to. Empty is the destination's default, and undefined is not known. */
function namespaceOf(
  { namespaceDefinition, namespaceFormat }: Connection,
  own: string | null | undefined,
): string | undefined {
  switch (namespaceDefinition) {
    case 'destination':
      return '';
    case 'source':
      return own ?? undefined;
    case 'custom_format':
      return own
        ? namespaceFormat?.split('${SOURCE_NAMESPACE}').join(own)
        : (namespaceFormat ?? undefined);
    default:
      return undefined;
  }
}

function tablesOf(connection: Connection, to?: Destination): TableName[] {
  const spell = to && SPELLINGS.get(to.destinationType);
  if (!spell || !to.configuration) {
    return [];
  }
  const { host, port, database, schema: usual } = to.configuration;
  return (connection.configurations.streams ?? []).flatMap(stream => {
    const namespace = namespaceOf(connection, stream.namespace);
    const schema = (namespace === '' ? usual : namespace) ?? '';
    const name = (connection.prefix ?? '') + stream.name;
    const isPlain = (text: string): boolean =>
      PLAIN_NAME.test(text.toLowerCase()) &&
      spell(text) === spell(text.toLowerCase());
    return isPlain(schema) && isPlain(name)
      ? {
          connection: { kind: to.destinationType, host, port },
          database: spell(database),
          schema: spell(schema),
          name: spell(name),
        }
      : [];
  });
}

export function toItem(
  connection: Connection,
  destination: Destination | undefined,
  appUrl: string | undefined,
): DiscoveredItem<AirbyteTarget> {
  const { connectionId, workspaceId, name, tags, configurations } = connection;
  const path = ['workspaces', workspaceId, 'connections', connectionId];
  const writesTables = tablesOf(connection, destination);
  const streams = configurations.streams?.length ?? 0;
  const untold = streams - writesTables.length;
  return {
    id: connectionId,
    name,
    type: 'job',
    title: name,
    description: untold
      ? `Airbyte does not say which table it writes for ${untold} of ${streams} streams.`
      : undefined,
    tags: tags.map(tag => tag.name).sort(),
    links: appUrl
      ? [{ url: toolUrl(appUrl, path).href, title: 'Open in Airbyte' }]
      : [],
    refresh: { kind: 'watched', target: { connection: connectionId } },
    switchedOff: toToolSchedule(connection).switchedOff,
    writesTables,
  };
}
