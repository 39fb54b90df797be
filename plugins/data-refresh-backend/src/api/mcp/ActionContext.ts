import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import type { ActionsRegistryService } from '@backstage/backend-plugin-api/alpha';
import type { Caller } from '../access/Caller';
import type { Operations } from '../operations/Operations';

/** What every action works with. */
export interface ActionContext {
  registry: ActionsRegistryService;
  callerOf(credentials: BackstageCredentials): Promise<Caller>;
  operations: Operations;
}
