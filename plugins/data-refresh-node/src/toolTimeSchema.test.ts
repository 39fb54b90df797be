import { toolTimeSchema } from './toolTimeSchema';

describe('toolTimeSchema', () => {
  it.each([
    ['2026-03-02T06:00Z', 0],
    ['2026-03-02T06:00:00.57', 570],
    ['2026-03-02T06:00:00.1234567Z', 123],
    ['2026-03-02T07:00:00.250000+01:00', 250],
  ])('reads %s', (text, ms) => {
    expect(toolTimeSchema.parse(text)).toBe(Date.UTC(2026, 2, 2, 6) + ms);
  });

  it.each(['', '7', '2026-13-45T00:00Z', 7])('refuses %j', value => {
    expect(toolTimeSchema.safeParse(value).success).toBe(false);
  });
});
