import { objectiveSchema } from './objectiveSchema';

describe('an objective', () => {
  it.each([
    ['99.9%', 0.999],
    ['99.5 %', 0.995],
    [0.995, 0.995],
    ['100%', 1],
  ])('reads %p as a share', (given, share) => {
    expect(objectiveSchema.parse(given)).toBe(share);
  });

  it.each([99.5, '101%', '0%', '-5%', 'high'])('refuses %p', given => {
    expect(objectiveSchema.safeParse(given).success).toBe(false);
  });
});
