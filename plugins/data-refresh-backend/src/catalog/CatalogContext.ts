import type { SourceContext } from '../refresh/SourceContext';

/** A definition is checked against the configured sources and channels. */
export type CatalogContext = SourceContext & {
  channels: { refusalOf(route: string, location: string): string | undefined };
};
