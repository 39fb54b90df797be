import type { Context } from '../platform/Context';
import type { Sources } from '../query/sources/Source';

/** The context of code that needs the configured sources. */
export type SourceContext = Context & { sources: Sources };
