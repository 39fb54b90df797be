import type { Stream } from 'backstage-plugin-data-refresh-common';

const FOLDS_ABOVE = 15;
const FEW_MORE = 5;

/** Of many streams: the active and failed ones, and a few more, the next in line first. */
export function foldStreams(streams: Stream[]): Stream[] {
  if (streams.length <= FOLDS_ABOVE) {
    return streams;
  }
  const inState = (...states: Stream['state'][]): Stream[] =>
    streams.filter(({ state }) => states.includes(state));
  const more = [...inState('pending'), ...inState('cancelled', 'succeeded')];
  const shown = [
    ...inState('running', 'rate_limited', 'failed'),
    ...more.slice(0, FEW_MORE),
  ];
  return streams.filter(stream => shown.includes(stream));
}
