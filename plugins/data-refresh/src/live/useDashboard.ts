import type { DashboardDetail } from 'backstage-plugin-data-refresh-common';
import { paceOfDashboards, paceOfRun } from './pace';
import { usePolled, type Polled } from './usePolled';

export function useDashboard(entityRef: string): Polled<DashboardDetail> {
  return usePolled(
    ['dashboard', entityRef],
    api => api.getDashboard(entityRef),
    (dashboard, seenAt) =>
      Math.min(
        paceOfRun(dashboard.activeRun),
        paceOfDashboards([dashboard], seenAt),
      ),
  );
}
