import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Evidence } from './Evidence';
import type { Judgement } from './verify/judge';

const PROBLEMS_SHOWN = 10;

export function print({ invariant, counts, problems }: Judgement): void {
  const figures = Object.entries(counts).map(
    ([name, count]) => `${count} ${name}`,
  );
  console.log(
    `${problems.length > 0 ? 'FAILED' : 'ok    '} ${invariant}: ${figures.join(', ')}`,
  );
  problems
    .slice(0, PROBLEMS_SHOWN)
    .forEach(problem => console.log(`         ${problem}`));
  if (problems.length > PROBLEMS_SHOWN) {
    console.log(`         And ${problems.length - PROBLEMS_SHOWN} more`);
  }
}

/** Writes the evidence to a new folder, with a file for each log and table. */
export async function keep({ texts, ...rest }: Evidence): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'data-refresh-chaos-'));
  await writeFile(join(folder, 'evidence.json'), JSON.stringify(rest, null, 1));
  for (const [name, text] of Object.entries(texts)) {
    await writeFile(join(folder, name.replace(' ', '-')), text);
  }
  return folder;
}
