import type { AuthService } from '@backstage/backend-plugin-api';
import type { ActionsRegistryService } from '@backstage/backend-plugin-api/alpha';
import { AuthenticationError } from '@backstage/errors';
import type { Access } from '../access/Access';
import type { Operations } from '../operations/Operations';
import type { ActionContext } from './ActionContext';
import { registerDiagnoseDashboard } from './diagnoseDashboard';
import { registerGetRefreshStatus } from './getRefreshStatus';
import { registerIncidentActions } from './incidentActions';
import { registerListRefreshProblems } from './listRefreshProblems';
import { registerRunRefresh } from './runRefresh';

/** Adds the actions that Backstage offers to MCP clients as tools. */
export function registerActions(
  registry: ActionsRegistryService,
  access: Access,
  auth: AuthService,
  operations: Operations,
): void {
  const context: ActionContext = {
    registry,
    operations,
    async callerOf(credentials) {
      if (
        auth.isPrincipal(credentials, 'user') ||
        auth.isPrincipal(credentials, 'service')
      ) {
        return access.callerOf(credentials);
      }
      throw new AuthenticationError('That takes a user or a service token.');
    },
  };
  registerGetRefreshStatus(context);
  registerListRefreshProblems(context);
  registerDiagnoseDashboard(context);
  registerRunRefresh(context);
  registerIncidentActions(context);
}
