import { ConflictError } from '@backstage/errors';
import type {
  Dashboard,
  DismissalBody,
  Page,
  TroubledPart,
} from 'backstage-plugin-data-refresh-common';
import { pick } from 'lodash';
import { explainEnding } from '../../alerting/incidents/saveIncident';
import { changeOutside } from '../../external/reports/applyReports';
import { dismiss } from '../../external/reports/dismiss';

import { findTroubledParts } from '../../external/reports/standing';
import { recordActivity } from '../../platform/activity';
import type { SourceContext } from '../../refresh/SourceContext';
import { listNames } from '../../verdict/status/sentences';
import type { Caller } from '../access/Caller';
import type { Presenter } from './Presenter';

/** Lists and dismisses the parts and tests of a refresh that runs elsewhere. */
export class PartOperations {
  constructor(
    private readonly context: SourceContext,
    private readonly presenter: Presenter,
  ) {}

  async list(caller: Caller, entityRef: string): Promise<Page<TroubledPart>> {
    const { db, clock } = this.context;
    const listed = await caller.require(entityRef);

    // The last valid version may have been declared by another file.
    const parts = listed.status.invalid
      ? []
      : await findTroubledParts(db, listed, clock());
    return {
      items: parts.map(part => pick(part, 'id', 'name', 'state')),
      pageInfo: {},
    };
  }

  dismiss(
    caller: Caller,
    entityRef: string,
    body: DismissalBody,
  ): Promise<Dashboard> {
    const meta = { actionType: 'dismiss', entityRef, ...body };
    return caller.audited('incident-mutate', meta, async () => {
      const { id } = (await caller.require(entityRef, 'manage')).dashboard;
      await changeOutside(this.context, id, async (locked, dashboard) => {
        const { kind, invalid } = locked.get(id);
        if (kind === 'queried' || invalid) {
          throw new ConflictError(
            `${entityRef} has nothing to dismiss. That needs a valid definition of a refresh that runs elsewhere.`,
          );
        }
        const names = listNames(await dismiss(locked, dashboard, body));
        await explainEnding(locked, id, {
          headline: 'its trouble was dismissed',
          text: `${caller.ref} dismissed ${names}, which was not seen to succeed. The reason given: ${body.reason}`,
        });
        await recordActivity(locked.tx, locked.now, {
          kind: 'incident',
          dashboardId: id,
          actor: caller.ref,
          text: `Dismissed ${names}: ${body.reason}`,
        });
      });
      return this.presenter.dashboard(caller, id);
    });
  }
}
