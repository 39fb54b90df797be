import assert from 'node:assert';
import { parse } from 'yaml';
import { filesSource } from '../../../engine/__testUtils__/filesSource';
import { TestEngine } from '../../../engine/__testUtils__/testEngine';

/** Reads one file as the table `t`, in a real child process. */
export class FileReader {
  readonly test = new TestEngine();

  constructor(private readonly name: string) {}

  /** The types and the rows as arrays, or the failure's detail. */
  async read(content, options = {}, sql = 'from t') {
    const files = { [this.name]: content };
    const source = filesSource(this.test.folder(), files, options);
    const result = await this.test.refresh(source, sql, { sampleRows: 100 });
    if (!result.ok) {
      return { failure: result.failure.detail ?? result.failure.class };
    }
    const [{ columns, sample }] = result.datasets;
    return {
      types: columns.map(column => column.type),
      rows: sample.map(row => columns.map(({ name }) => row[name])),
    };
  }

  /**
   * Expects a failure for each of `steps`, and pastes the fix that holds the
   * step's text into the table's config. Resolves to what is read in the end.
   */
  async settle(content, steps: [cause: string, fix: string][], options = {}) {
    let pasted = options;
    for (const [cause, fix] of steps) {
      const { failure } = await this.read(content, pasted);
      const [problem, ...fixes] = String(failure).split(/\n(?=# )/);
      const chosen = fixes.find(each => each.includes(fix));
      assert(
        problem.startsWith(`${this.name}: `) &&
          problem.includes(cause) &&
          chosen,
        `Expected "${cause}" with the fix "${fix}", but got: ${failure}`,
      );
      pasted = { ...pasted, ...parse(chosen) };
    }
    return this.read(content, pasted);
  }
}
