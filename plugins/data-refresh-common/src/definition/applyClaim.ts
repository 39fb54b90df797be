import { PUSH } from './Definition';
import type { Problem } from './problems';

/** What a discovered entity follows is for its project to say. */
const PROJECT_KEYS = ['source', 'target', 'datasets'];

/** Lays a `spec.refresh` that has `claims` over the one that it claims, if that is known. */
export function applyClaim(
  written: unknown,
  claimed: unknown = { source: PUSH },
): { input: unknown; refused: Problem[] } {
  const given = Object.entries(Object(written)).filter(
    ([, value]) => value !== null && value !== undefined,
  );
  const keys = given.map(([key]) => key);
  if (!keys.includes('claims')) {
    return { input: written, refused: [] };
  }
  // A schedule and a deadline exclude each other, so either replaces both.
  const replaced = keys.some(key => key === 'schedule' || key === 'deadline')
    ? ['schedule', 'deadline']
    : [];
  return {
    input: Object.fromEntries([
      ...Object.entries(Object(claimed)).filter(
        ([key]) => !replaced.includes(key),
      ),
      ...given.filter(([key]) => !PROJECT_KEYS.includes(key)),
    ]),
    refused: PROJECT_KEYS.filter(key => keys.includes(key)).map(key => ({
      path: `spec.refresh.${key}`,
      message: `A claim has no ${key}. It follows what its project follows.`,
    })),
  };
}
