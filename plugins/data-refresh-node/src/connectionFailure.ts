import { SourceError, type SourceFailureClass } from './SourceError';

const CLASSES: [SourceFailureClass, RegExp][] = [
  ['ssl_failed', /SSL|TLS|CERT|^UNABLE_TO_(VERIFY|GET_ISSUER)|^EPROTO$/],
  ['connection_timeout', /^(ETIMEDOUT|ESOCKETTIMEDOUT|ECONNABORTED)$/],
  [
    'connection_unreachable',
    /^E(CONN[A-Z]+|(HOST|NET)(UNREACH|DOWN)|NOTFOUND|AI_[A-Z]+|PIPE)$|^ERR_STREAM_PREMATURE_CLOSE$/,
  ],
];

/**
 * The failure that an error or its cause stands for, if it has a code of
 * Node's for the network or TLS.
 *
 * @public
 */
export function connectionFailure(error: unknown): SourceError | undefined {
  const { code, message = '', cause } = Object(error) as NodeJS.ErrnoException;
  const known = CLASSES.find(([, pattern]) => pattern.test(String(code)));
  if (known) {
    return new SourceError(known[0], message, { code });
  }
  return cause ? connectionFailure(cause) : undefined;
}
