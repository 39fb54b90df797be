import { Link } from '@backstage/ui';
import type { Upstream } from 'backstage-plugin-data-refresh-common';
import { titleOf } from '../../format/titles';
import { useView } from '../../view/useView';
import { pageOf } from '../../view/view';
import { DataAge } from '../common/status/Freshness';
import { Note } from '../common/layout/Note';
import { Toolbar } from '../common/layout/Toolbar';
import { VerdictPill } from '../common/status/VerdictPill';

/** An upstream's verdict, and beside it the trouble that a pause would hide. */
export function UpstreamLine(props: {
  upstream: Upstream;
  note?: string;
}): JSX.Element {
  const { upstream, note } = props;
  const { entityRef, verdict, trouble, lastSuccessAt } = upstream;
  const { linkTo } = useView();
  return (
    <Toolbar>
      <Link href={linkTo(pageOf(entityRef))} weight="bold">
        {titleOf(upstream)}
      </Link>
      <VerdictPill verdict={verdict} />
      {trouble && trouble !== verdict && <VerdictPill verdict={trouble} />}
      <Note>
        {note}
        {/* What has no runs can be up to date without an age. */}
        {(lastSuccessAt || verdict !== 'up_to_date') && (
          <DataAge dashboard={upstream} />
        )}
      </Note>
    </Toolbar>
  );
}
