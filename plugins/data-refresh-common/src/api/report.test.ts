import { reportBodySchema } from './report';

describe('a report', () => {
  it.each(['streams', 'warnings'])(
    'is refused at the first of many bad %s',
    key => {
      const { error } = reportBodySchema.safeParse({
        id: 1,
        status: 'failed',
        [key]: Array(500_000).fill(1),
      });
      expect(error.issues).toMatchObject([{ path: [key, 0] }]);
    },
  );
});
