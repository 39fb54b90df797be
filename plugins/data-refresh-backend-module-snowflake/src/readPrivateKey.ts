import { createPrivateKey } from 'node:crypto';

/** The key as unencrypted PKCS#8, or undefined if it cannot be read. */
export function readPrivateKey({
  privateKey = '',
  privateKeyPassphrase = '',
}): string | undefined {
  try {
    return createPrivateKey({
      key: privateKey,
      passphrase: privateKeyPassphrase,
    })
      .export({ type: 'pkcs8', format: 'pem' })
      .toString();
  } catch {
    return undefined;
  }
}
