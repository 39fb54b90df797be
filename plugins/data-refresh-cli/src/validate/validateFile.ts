import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Problem } from 'backstage-plugin-data-refresh-common/internal';
import { LineCounter, parseAllDocuments, type Document } from 'yaml';
import { CliError } from '../CliError';
import { explain } from '../portal/explain';
import { offsetOf } from './offsetOf';
import { validateEntity, type EntityResult } from './validateEntity';

/** A problem, and where it is written. */
export interface Remark extends Problem {
  file: string;
  line: number;
  column: number;
}

interface FileResult {
  dashboards: string[];
  problems: Remark[];
  unchecked: Remark[];
}

function read(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw new CliError(
      `Could not read ${file} (${(error as NodeJS.ErrnoException).code}). Name catalog files, such as dashboards/*.yaml.`,
    );
  }
}

/** The catalog makes nothing of such a file, at times without a word. */
function whyUnreadable(text: string): string | undefined {
  if (text.includes('\0')) {
    return 'The catalog cannot read this encoding. Save the file as UTF-8.';
  }
  return /\r(?!\r*\n)/.test(text)
    ? 'The catalog does not take CR alone as the end of a line. Save the file with LF or CRLF.'
    : undefined;
}

function validateDocument(
  document: Document.Parsed,
  folder: string,
): EntityResult {
  try {
    // Through JSON, as in the catalog, which an alias of itself does not survive.
    return validateEntity(JSON.parse(JSON.stringify(document.toJS())), folder);
  } catch (error) {
    return { problems: [{ path: '', message: explain(error) }] };
  }
}

/** Reads a file as the catalog does, and checks each dashboard in it. */
export function validateFile(file: string): FileResult {
  const text = read(file);
  const result: FileResult = { dashboards: [], problems: [], unchecked: [] };
  const message = whyUnreadable(text);
  if (message) {
    return {
      ...result,
      problems: [{ file, line: 1, column: 1, path: '', message }],
    };
  }

  const lineCounter = new LineCounter();
  const remark = (offset: number, problem: Problem): Remark => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col, ...problem };
  };
  for (const document of parseAllDocuments(text, {
    lineCounter,
    prettyErrors: false,
  })) {
    // Later errors mostly follow from the first.
    const [error] = document.errors;
    if (error) {
      result.problems.push(
        remark(error.pos[0], { path: '', message: error.message }),
      );
      continue;
    }
    const place = (problem: Problem): Remark =>
      remark(offsetOf(document, problem.path), problem);
    const {
      name,
      problems,
      unchecked = [],
    } = validateDocument(document, dirname(file));
    result.dashboards.push(...(name === undefined ? [] : [name]));
    result.problems.push(...problems.map(place));
    result.unchecked.push(...unchecked.map(place));
  }
  return result;
}
