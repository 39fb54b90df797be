import type { EventsService } from '@backstage/plugin-events-node';
import type { Context } from '../../platform/Context';

export function publishIncidents(
  { changes, logger }: Context,
  events: EventsService,
): void {
  changes.on('incident', eventPayload => {
    events
      .publish({ topic: 'data-refresh.incident', eventPayload })
      .catch(error =>
        logger.warn('Could not publish an incident event', error),
      );
  });
}
