import { Dialog, DialogBody, DialogHeader } from '@backstage/ui';
import { useDashboard } from '../../live/useDashboard';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { NO_DIALOG } from '../../view/view';
import { Await } from '../common/Await';
import { Snapshot } from '../snapshot/Snapshot';
import { Query } from './Query';
import { Reason } from './Reason';

const DIALOGS = {
  reason: { Content: Reason, width: 640 },
  query: { Content: Query, width: 800 },
  snapshot: { Content: Snapshot, width: 1100 },
};

/** The dialog that the URL names, about one dashboard. */
export function DashboardDialog(props: {
  kind: keyof typeof DIALOGS;
  entityRef: string;
}): JSX.Element {
  const { kind, entityRef } = props;
  const { Content, width } = DIALOGS[kind];
  const t = useTranslate();
  const { setView } = useView();
  const loaded = useDashboard(entityRef);
  const dashboard = loaded.answer?.value;
  const title = dashboard?.title ?? entityRef;

  return (
    <Dialog isOpen onOpenChange={() => setView(NO_DIALOG)} width={width}>
      <DialogHeader>
        {kind === 'reason' ? title : t(`${kind}.title`, { title })}
      </DialogHeader>
      {dashboard ? (
        <Content dashboard={dashboard} />
      ) : (
        <DialogBody>
          <Await loaded={loaded}>{() => null}</Await>
        </DialogBody>
      )}
    </Dialog>
  );
}
