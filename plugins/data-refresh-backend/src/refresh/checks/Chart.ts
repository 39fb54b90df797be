import type { Series } from 'backstage-plugin-data-refresh-common/internal';
import type { Origin } from '../../query/sources/Source';

/** Local times at which a part was broken. Without `to`, it still is. */
export interface Unlearned {
  part?: string;
  from: number;
  to?: number;
}

/** The values that a written check has measured, with their bands. */
export interface Chart {
  items: Series[];
  unlearned?: Unlearned[];
}

/** A chart outlasts results that measured nothing, so it has its own origins. */
export interface KeptChart extends Chart {
  /** The hash of what was measured, and where. */
  key: string;
  origins: Origin[];
}
