import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { dataOf, upstreamOf } from './oracle';

const COLUMNS = [{ name: 'amount', type: 'INTEGER' }];

/** Records that a dashboard's check has had its turn on the data being served. */
export function markChecked(dashboard) {
  const [served] = dataOf(dashboard);
  dashboard.checked = served;
  if (served?.dirty) {
    served.knownBad = true;
  }
}

/** Stands in for the child processes, answering queries from the simulated world. */
export class Warehouse {
  private reads = [];

  constructor(private readonly historyOf) {}

  async refresh({ source, datasets: [{ name, sql }], directory }) {
    const path = join(directory, name);
    const file = { name, path, bytes: 5, columns: COLUMNS };

    // Only a dashboard's own query names its table. Any other is its check's.
    const [, table] = /"(.+)"/.exec(sql) ?? [];
    if (!table) {
      const [main] = await source.type.stage({}, { directory });
      const dirty = (await readFile(main.path, 'utf8')) === 'dirty';
      const sample = dirty ? [{ amount: -1 }] : [];
      return { ok: true, datasets: [{ ...file, rows: sample.length, sample }] };
    }

    const history = this.historyOf(table);
    const dashboard = history.named.get(table);
    const { broken, unreachable, dirty, check } = dashboard;
    const blocked = dirty && check?.blocking;
    const ok = broken.length === 0 && !blocked;
    const upstream = history.clock.ahead
      ? 'unsure'
      : upstreamOf(history, dashboard);
    this.reads.push({ history, dashboard, ok, dirty, upstream });
    if (broken.length > 0) {
      const kind = unreachable ? 'connection_unreachable' : 'query_error';
      return { ok: false, failure: { class: kind, dataset: name } };
    }
    const fingerprint = dirty ? 'dirty' : 'clean';
    await writeFile(path, fingerprint);
    return { ok: true, datasets: [{ ...file, rows: 1, fingerprint }] };
  }

  /** Makes facts of what has been read, once the runs that read it have ended. */
  recordReads() {
    const reads = this.reads.splice(0);
    for (const { history, dashboard, ...read } of reads) {
      const { now } = history.clock;
      const { ok, dirty } = read;
      const { byHand, check, results } = dashboard;
      results.push({
        ...read,
        part: 'the refresh',
        whole: ok,
        byHand,
        at: now,
        heardAt: now,
      });
      Object.assign(dashboard, { ranAt: now, byHand: false });
      if (ok && check) {
        markChecked(dashboard);
      }
      history.note(
        dashboard,
        `is refreshed: ${ok ? 'ok' : 'fails'}${dirty ? ', with bad rows' : ''}`,
      );
      history.count('a run: executed');
    }
    // A run that overlaps its upstream's may have read either version.
    for (const { history, dashboard, upstream } of reads) {
      if (upstream === 'good' && upstreamOf(history, dashboard) !== 'good') {
        dashboard.results.at(-1).upstream = 'unsure';
      }
    }
  }
}
