import { badFile, type Copy } from '../problems';

/** Passes text through. DuckDB would accept an array that ends after a comma. */
export async function* checkClosed(
  file: Copy,
  chunks: AsyncIterable<string>,
): AsyncIterable<string> {
  let first: string | undefined;
  let last: string | undefined;
  for await (const chunk of chunks) {
    const text = chunk.trim();
    first ??= text.at(0);
    last = text.at(-1) ?? last;
    yield chunk;
  }
  if (first === '[' && last !== ']') {
    throw badFile(file, 'it is cut off: its array does not end with "]"');
  }
}
