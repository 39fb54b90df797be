import { sumBy } from 'lodash';
import type { Evidence } from '../Evidence';
import type { Finding } from './Finding';

export function noSecretLeaked({
  secrets,
  texts,
  messages,
}: Pick<Evidence, 'secrets' | 'texts' | 'messages'>): Finding {
  const places = Object.entries({
    ...texts,
    'an alert': messages.map(({ text }) => text).join(),
  });
  const count = (kind: string): number =>
    places.filter(([name, text]) => name.startsWith(kind) && text).length;
  return {
    violations: Object.entries(secrets).flatMap(([name, secret]) => {
      // A binary column is dumped in hex.
      const forms = [
        secret,
        encodeURIComponent(secret),
        Buffer.from(secret).toString('hex'),
      ];
      return places
        .filter(([, text]) => forms.some(form => text.includes(form)))
        .map(([place]) => `Found ${name} in ${place}`);
    }),
    needs: {
      secrets: Object.keys(secrets).length,
      logs: count('log'),
      tables: count('table'),
      'stored errors that had quoted one': sumBy(
        places,
        ([, text]) => text.split('Could not sign in with').length - 1,
      ),
    },
  };
}

export function nothingIsLeft({
  idle,
  stopped,
}: Pick<Evidence, 'idle' | 'stopped'>): Finding {
  return {
    violations: [
      // A shutdown would hide these, which a replica that stays up would keep.
      ...idle.files
        .filter(path => /\/job-[^/]*$/.test(path))
        .map(path => `An idle replica kept ${path}`),
      ...[...stopped.processes, ...stopped.files].map(
        left => `Left after shutdown: ${left}`,
      ),
    ],
    needs: {
      'processes before shutdown': idle.processes.length,
      files: idle.files.length,
    },
  };
}
