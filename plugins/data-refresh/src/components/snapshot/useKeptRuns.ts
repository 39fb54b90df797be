import type { Dashboard, Run } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { useLoaded } from '../../live/useLoaded';

const RUNS_A_PAGE = 500;

interface KeptRuns {
  /** Newest first. */
  runs: Run[];
  failed: boolean;
  /** Set while there are older runs to look through. */
  lookFurther?: () => void;
}

/** The runs of a dashboard whose data is still kept. */
export function useKeptRuns({ entityRef, served }: Dashboard): KeptRuns {
  const [pages, setPages] = useState(1);
  const { answer, error } = useLoaded(
    ['kept runs', entityRef, served?.runId, pages],
    async api => {
      const runs: Run[] = [];
      let cursor: string | undefined;
      do {
        const query = { limit: RUNS_A_PAGE, cursor };
        const page = await api.listDashboardRuns(entityRef, {
          ...query,
          status: ['succeeded'],
        });
        runs.push(...page.items);
        cursor = page.pageInfo.nextCursor;
      } while (cursor && runs.length < pages * RUNS_A_PAGE);
      return { runs: runs.filter(run => run.hasSnapshot), cursor };
    },
  );
  return {
    runs: answer?.value.runs ?? [],
    failed: Boolean(error),
    lookFurther: answer?.value.cursor ? () => setPages(pages * 2) : undefined,
  };
}
