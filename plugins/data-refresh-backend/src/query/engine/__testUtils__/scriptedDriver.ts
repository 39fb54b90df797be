import { Readable } from 'node:stream';
import {
  SourceError,
  type CsvResult,
  type QueryDriver,
} from 'backstage-plugin-data-refresh-node/driver';

function oneValue(text: string, rowCount = 1): CsvResult {
  return {
    type: 'csv',
    columns: [{ name: 'value', type: 'text' }],
    csv: Readable.from([`"${text}"\n`]),
    rowCount: () => rowCount,
  };
}

function spin(step: () => void): never {
  for (;;) {
    step();
  }
}

const hoard: Buffer[] = [];

const SCRIPTS: Record<string, (secret: string) => CsvResult> = {
  pid: () => oneValue(String(process.pid)),
  environment: () => oneValue(Object.keys(process.env).join()),
  miscount: () => oneValue('a', 2),
  crash: () => process.exit(3),
  block: () => spin(() => {}),
  hoard: () => spin(() => hoard.push(Buffer.alloc(1024 ** 2, 1))),
  flood: () => ({
    ...oneValue(''),
    csv: new Readable({
      read(): void {
        this.push('row\n'.repeat(10_000));
      },
    }),
  }),
  bug(secret) {
    throw new TypeError(`Broke on ${secret}`);
  },
  refuse(secret) {
    throw new SourceError('query_error', `Refused ${secret}`);
  },
};

/** A third party's driver, whose queries name a way to behave or misbehave. */
export const driver: QueryDriver<{ secret: string }> = {
  connect: async ({ secret }) => ({
    query: async sql => SCRIPTS[sql](secret),
    close: async () => {},
  }),
};
