import { readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { createMockDirectory } from '@backstage/backend-test-utils';
import { Scratch } from './Scratch';

describe('Scratch', () => {
  const parent = createMockDirectory();
  afterEach(() => parent.clear());

  it('deletes what failed work leaves, and outlives a cleared temp folder', async () => {
    const scratch = await Scratch.create(parent.path);
    await rm(scratch.root, { recursive: true });
    const work = scratch.use(async directory => {
      await writeFile(join(directory, 'half.parquet'), '');
      throw new Error('The work failed');
    });
    await expect(work).rejects.toThrow('The work failed');
    expect(await readdir(scratch.root)).toEqual([]);
  });

  it('passes on only a folder that is empty and settled, and keeps none when idle', async () => {
    const scratch = await Scratch.create(parent.path);
    const use = (settled, file?) =>
      scratch.use(
        async directory => {
          expect(await readdir(directory)).toEqual([]);
          await (file && writeFile(join(directory, file), ''));
          return directory;
        },
        () => settled,
      );

    await scratch.use(async () => {
      const first = await use(true);
      expect(await use(false)).toBe(first);
      const second = await use(true, 'left.csv');
      expect(new Set([first, second, await use(true)]).size).toBe(3);
    });
    expect(await readdir(scratch.root)).toEqual([]);
  });

  it("deletes a killed replica's folder, and no other", async () => {
    parent.setContent({ 'unrelated/a.txt': '' });
    const [own, alive, killed] = await Promise.all(
      [1, 2, 3].map(() => Scratch.create(parent.path)),
    );
    for (const folder of [own.root, killed.root, parent.resolve('unrelated')]) {
      await utimes(folder, 0, 0);
    }
    await own.tidy();
    expect((await readdir(parent.path)).sort()).toEqual(
      [basename(own.root), basename(alive.root), 'unrelated'].sort(),
    );
  });
});
