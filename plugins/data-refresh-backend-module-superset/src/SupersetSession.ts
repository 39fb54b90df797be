import {
  SessionWithoutRuns,
  type Listing,
} from 'backstage-plugin-data-refresh-node';
import { discover } from './discover';
import type { SupersetSettings } from './schemas';
import { showWarnings, type Unmarked } from './showWarnings';
import type { SupersetApi } from './SupersetApi';

/** Kept by source, since a sign-in lasts only 15 minutes. */
const unmarkedBySource = new WeakMap<SupersetSettings, Unmarked>();

export class SupersetSession extends SessionWithoutRuns {
  constructor(
    private readonly api: SupersetApi,
    private readonly settings: SupersetSettings,
  ) {
    super();
  }

  discover(): Promise<Listing<never>> {
    return discover(this.api, this.settings);
  }

  showWarnings(warnings: ReadonlyMap<string, string>): Promise<void> {
    const unmarked = unmarkedBySource.get(this.settings) ?? new Map();
    unmarkedBySource.set(this.settings, unmarked);
    return showWarnings(this.api, warnings, unmarked);
  }
}
