import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createMockDirectory } from '@backstage/backend-test-utils';
import { copyFiles } from './copyFiles';

// The test acts during each wait, in place of waiting.
jest.mock('node:timers/promises', () => ({ setTimeout: jest.fn() }));

describe('a file that has just been written', () => {
  const folder = createMockDirectory();
  const path = folder.resolve('a.parquet');
  const copy = () =>
    copyFiles(
      { name: 't', format: 'parquet', base: folder.path, path: '*.parquet' },
      folder.path,
      new AbortController().signal,
    );
  beforeEach(() => {
    folder.clear();
    sleep.mockReset();
    writeFileSync(path, '10');
  });

  it('is read once it has stopped changing', async () => {
    sleep.mockImplementationOnce(() => appendFileSync(path, '00'));
    sleep.mockImplementationOnce(() =>
      writeFileSync(folder.resolve('b.parquet'), '2'),
    );

    const copies = await copy();

    expect(copies.map(each => readFileSync(each.path, 'utf8'))).toEqual([
      '1000',
      '2',
    ]);
  });

  it('fails the run if it goes on changing', async () => {
    sleep.mockImplementation(() => appendFileSync(path, '0'));

    await expect(copy()).rejects.toThrow(
      'a.parquet: it is still being written',
    );
  });
});
