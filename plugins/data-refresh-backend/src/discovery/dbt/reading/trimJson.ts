// A worker thread loads this folder, so it imports nothing from outside but Node.

const [QUOTE, BACKSLASH, OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] =
  Buffer.from('"\\{}[]');

const LAST_KEY = /"(\w+)"$/;

/** Far more than dbt writes, and far less than overflows a stack. */
const MAX_DEPTH = 200;

/** Parsed, even an empty object takes about this much memory. */
const BYTES_A_BRACKET = 32;

/** What to keep of each object or list in a top-level section. A section with none is dropped. */
export type Trimmers = Partial<Record<string, (json: string) => string>>;

export class TooLargeError extends Error {
  readonly name = 'PayloadTooLargeError';
  readonly statusCode = 413;
}

/**
 * Makes a large JSON object smaller as it streams by. Only one entry of a
 * section is held at a time, so memory grows with what is kept and not with
 * the input. This only finds the entries: whoever parses them, and the
 * result, checks that they are JSON.
 */
export async function trimJson(
  chunks: AsyncIterable<Buffer>,
  trimmers: Trimmers,
  maxBytes: number,
): Promise<string> {
  const kept: string[] = [];
  let keptBytes = 0;
  let keptBrackets = 0;
  let held: Buffer[] = [];
  let heldBytes = 0;
  let trim: Trimmers[string];
  const place = { depth: 0, inText: false, isEscaped: false };

  const hold = (bytes: Buffer): void => {
    held.push(bytes);
    heldBytes += bytes.length;
    if (keptBytes + heldBytes > maxBytes) {
      throw new TooLargeError(
        `The parts of the file that are read may take ${maxBytes / 2 ** 20} MB.`,
      );
    }
  };
  const take = (): string => {
    const text = Buffer.concat(held).toString();
    [held, heldBytes] = [[], 0];
    return text;
  };
  const keep = (text: string): void => {
    kept.push(text);
    keptBytes += text.length;
    keptBrackets += text.replace(/[^[{]+/g, '').length;
    if (keptBrackets > maxBytes / BYTES_A_BRACKET) {
      throw new TooLargeError(
        `The parts of the file that are read may hold ${maxBytes / BYTES_A_BRACKET} objects and lists.`,
      );
    }
  };

  for await (const chunk of chunks) {
    let from = 0;
    const earlier = kept.length;
    for (const { at, depth, opens } of bracketsIn(chunk, place)) {
      const to = opens ? at : at + 1;
      const isDropped = !trim && !(opens && depth === 2);
      if (isDropped && depth === 3) {
        continue;
      }
      if (!isDropped) {
        hold(chunk.subarray(from, to));
      }
      from = to;
      const text = take();
      if (isDropped) {
        keep('null');
      } else if (depth === 3 && !opens) {
        keep(trim!(text));
      } else {
        keep(text);
      }
      if (opens && depth === 2) {
        const beforeColon = text.trimEnd().slice(0, -1).trimEnd();
        const [, section] = LAST_KEY.exec(beforeColon.slice(-200)) ?? [];
        trim = Object.hasOwn(trimmers, section) ? trimmers[section] : undefined;
      }
    }
    // Millions of short strings would take many times their length.
    kept.push(kept.splice(earlier).join(''));
    if (trim || place.depth < 2) {
      hold(chunk.subarray(from));
    }
  }
  return kept.join('') + take();
}

/** The brackets that open or close a section (depth 2) or one of its entries (depth 3). */
function bracketsIn(
  chunk: Buffer,
  place: { depth: number; inText: boolean; isEscaped: boolean },
): { at: number; depth: number; opens: boolean }[] {
  const found = [];
  let { depth, inText, isEscaped } = place;
  for (let at = 0; at < chunk.length; at++) {
    const byte = chunk[at];
    if (inText) {
      inText = isEscaped || byte !== QUOTE;
      isEscaped = !isEscaped && byte === BACKSLASH;
    } else if (byte === QUOTE) {
      inText = true;
    } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
      if (++depth > MAX_DEPTH) {
        throw new SyntaxError(`It is nested over ${MAX_DEPTH} levels deep`);
      }
      if (depth === 2 || depth === 3) {
        found.push({ at, depth, opens: true });
      }
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
      if (depth === 2 || depth === 3) {
        found.push({ at, depth, opens: false });
      }
      depth--;
    }
  }
  Object.assign(place, { depth, inText, isEscaped });
  return found;
}
