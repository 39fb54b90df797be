import type { EventsService } from '@backstage/plugin-events-node';
import type { SignalsService } from '@backstage/plugin-signals-node';
import { SIGNAL_CHANNEL } from 'backstage-plugin-data-refresh-common/internal';
import { throttle } from 'lodash';
import type { Context } from '../../platform/Context';
import { SECOND } from '../../platform/time';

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

/** Tells open screens to look again, at most once a second. Gives the function that stops it. */
export function signalChanges(
  { changes, logger }: Context,
  signals: SignalsService,
): () => void {
  const signal = throttle(() => {
    signals
      .publish({
        recipients: { type: 'broadcast' },
        channel: SIGNAL_CHANNEL,
        message: { type: 'changed' },
      })
      .catch(error => logger.warn('Could not send a signal', error));
  }, SECOND);
  changes.on('changed', signal);
  return () => {
    changes.off('changed', signal);
    signal.cancel();
  };
}
