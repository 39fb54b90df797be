import { randomUUID } from 'node:crypto';
import type { Context } from '../../platform/Context';
import { waitFor } from './waitFor';

export interface Targets {
  targets: { target: unknown; title: string }[];
  error?: string;
}

/** Asks through the database, since a second sign-in could end the watcher's session. */
export async function askForTargets(
  { db }: Context,
  source: string,
): Promise<Targets> {
  await db('source_state')
    .insert({ source, question: randomUUID(), answer: null })
    .onConflict('source')
    .merge(['question', 'answer']);
  const answer = await waitFor(async () => {
    const [text]: (string | null)[] = await db('source_state')
      .where({ source })
      .pluck('answer');
    return text ?? undefined;
  });
  return answer
    ? JSON.parse(answer)
    : { targets: [], error: 'The tool did not answer in time.' };
}

export async function answerForTargets(
  { db }: Context,
  source: string,
  list: () => Promise<Targets>,
): Promise<void> {
  const [question]: string[] = await db('source_state')
    .where({ source })
    .whereNotNull('question')
    .pluck('question');
  if (question) {
    await db('source_state')
      .where({ source, question })
      .update({ question: null, answer: JSON.stringify(await list()) });
  }
}
