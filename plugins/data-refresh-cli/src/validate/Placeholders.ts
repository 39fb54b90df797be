import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Problem } from 'backstage-plugin-data-refresh-common/internal';
import { parse } from 'yaml';
import { explain } from '../portal/explain';

const READERS: Partial<Record<string, (text: string) => unknown>> = {
  $text: text => text,
  $json: text => JSON.parse(text),
  $yaml: text => parse(text),
};

/** Fills in `$text`, `$json` and `$yaml` from local files, as the catalog does. */
export class Placeholders {
  readonly problems: Problem[] = [];
  /** Those that only the portal can fill in. */
  readonly unchecked: Problem[] = [];

  constructor(private readonly folder: string) {}

  fill(value: unknown, path: string): unknown {
    if (Array.isArray(value)) {
      return value.map((item, index) => this.fill(item, `${path}[${index}]`));
    }
    if (typeof value !== 'object' || value === null) {
      return value;
    }
    const entries = Object.entries(value);
    if (entries.length === 1 && entries[0][0].startsWith('$')) {
      return this.read(...entries[0], path);
    }
    return Object.fromEntries(
      entries.map(([key, item]) => [key, this.fill(item, `${path}.${key}`)]),
    );
  }

  /** Whether a path lies in something that could not be filled in. */
  hides(path: string): boolean {
    return [...this.problems, ...this.unchecked].some(
      gap =>
        path === gap.path ||
        path.startsWith(`${gap.path}.`) ||
        path.startsWith(`${gap.path}[`),
    );
  }

  private read(key: string, target: unknown, path: string): unknown {
    const reader = READERS[key];
    if (!reader || /^https?:/.test(String(target))) {
      this.unchecked.push({
        path,
        message: `Not checked: only the portal can read this ${key}.`,
      });
      return key;
    }
    try {
      return reader(readFileSync(resolve(this.folder, String(target)), 'utf8'));
    } catch (error) {
      this.problems.push({
        path,
        message: `Could not read ${target}: ${explain(error)}`,
      });
      return key;
    }
  }
}
