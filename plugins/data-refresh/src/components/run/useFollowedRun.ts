import type { Dashboard, Run } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';

/**
 * The run in flight, and after it its outcome until that is dismissed. A later
 * run's outcome replaces it, so that an old success never hides a new failure.
 */
export function useFollowedRun({ activeRun, lastRun }: Dashboard): {
  run: Run | null;
  dismiss: () => void;
} {
  const latest = lastRun?.number ?? 0;
  const [settled, setSettled] = useState(latest);
  const [isFollowing, setFollowing] = useState(false);
  const outcome = latest > settled ? lastRun : null;

  // A run that a person asked for may be over before any poll sees it in flight.
  if (!isFollowing && (activeRun || outcome?.trigger === 'on_demand')) {
    setFollowing(true);
  }
  return {
    run: activeRun ?? (isFollowing ? outcome : null),
    dismiss() {
      setSettled(latest);
      setFollowing(false);
    },
  };
}
