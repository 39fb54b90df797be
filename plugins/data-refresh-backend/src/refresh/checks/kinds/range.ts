import type { Evidence, Finding } from '../CheckRecord';

/** Whether a number is within bounds. The message gives the bound, and not the number. */
export function judgeRange(
  what: string,
  value: number,
  { min = -Infinity, max = Infinity }: { min?: number; max?: number },
  evidence: Evidence,
  format: (bound: number) => string = String,
): Finding {
  if (value >= min && value <= max) {
    return { state: 'passed', message: `${what} is in range.` };
  }
  const side = value < min ? `under ${format(min)}` : `over ${format(max)}`;
  return { state: 'failed', message: `${what} is ${side}.`, evidence };
}
