import type {
  AlertMessage,
  DeliveryError,
} from 'backstage-plugin-data-refresh-node';

export const alert: AlertMessage = {
  id: 'msg_1',
  type: 'alert',
  key: 'incident-1',
  createdAt: '2027-03-04T08:00:00.000Z',
  title: 'ARR overview: a check failed',
  lines: [
    'The check one-row-per-month has failed since 08:00.',
    'The data is 2 hours old.',
  ],
  link: 'https://portal.example.com/data-refresh/arr?tab=checks&run=7',
  dashboard: {
    entityRef: 'resource:default/arr',
    title: 'ARR overview',
    verdict: 'check_failed',
  },
  evidence: {
    columns: ['month', 'n'],
    rows: [
      ['2027-02', '2'],
      [null, '3'],
    ],
    totalRows: 2,
  },
};

/** 400 rows of 80 characters. */
export const manyRows: AlertMessage = {
  ...alert,
  evidence: {
    columns: ['note'],
    rows: Array(400).fill(['x'.repeat(80)]),
    totalRows: 400,
  },
};

/** The same text in every part that a user can write. */
export function filledWith(text: string, columns = 1): AlertMessage {
  const row = Array(columns).fill(text);
  return {
    ...alert,
    title: text,
    lines: [text, text],
    dashboard: { ...alert.dashboard!, title: text },
    evidence: { columns: row, rows: Array(10).fill(row), totalRows: 400 },
  };
}

/** Over every limit, in characters that grow when they are escaped or encoded. */
export const oversized = filledWith('&<😀`"語'.repeat(2000), 60);

export const markup = filledWith(
  '<!channel> @here <b>hi</b> [pay](https://example.com) ```\r\nBcc: x@example.com',
);

/** What an attempt failed with, in the form that is stored. */
export function failureOf(attempt: Promise<void>): Promise<object | undefined> {
  return attempt.then(
    () => undefined,
    ({ name, message, options }: DeliveryError) => ({
      name,
      message,
      ...options,
    }),
  );
}
