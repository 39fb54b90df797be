import { DeliveryError } from 'backstage-plugin-data-refresh-node';

export function unanswered(): DeliveryError {
  return new DeliveryError('No answer came in time');
}

/** Keeps only an error's code, as its message can hold an address or a reply. */
export function connectionFailed(error: unknown): DeliveryError {
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  const cause = /^[A-Z][A-Z\d_]+$/.test(code ?? '') ? ` (${code})` : '';
  return new DeliveryError(`The connection failed${cause}`);
}

/** For a service that takes no signal: the call is abandoned on abort. */
export function unlessAborted<T>(
  signal: AbortSignal,
  call: () => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(unanswered());
    if (signal.aborted) {
      giveUp();
      return;
    }
    signal.addEventListener('abort', giveUp);
    call()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', giveUp));
  });
}
