// These bound the work for each text, however long it is.
const MAX_NAME_WORDS = 32;
const MAX_TEXT_WORDS = 128;

interface Branch {
  name?: string;
  next: Map<string, Branch>;
}

/** Where a name occurs in a longer one, counted in words. */
export interface Mention {
  name: string;
  start: number;
  end: number;
}

/** Finds names within `snake_case` text, as whole words. */
export class NameFinder {
  private readonly root: Branch = { next: new Map() };

  constructor(names: string[]) {
    for (const name of names) {
      let branch = this.root;
      for (const word of name.split('_', MAX_NAME_WORDS)) {
        const next = branch.next.get(word) ?? { next: new Map() };
        branch.next.set(word, next);
        branch = next;
      }
      branch.name ??= name;
    }
  }

  /** Every mention, from left to right. */
  *find(text: string): Generator<Mention> {
    const words = text.split('_', MAX_TEXT_WORDS);
    for (let start = 0; start < words.length; start++) {
      let branch = this.root.next.get(words[start]);
      for (let end = start + 1; branch; end++) {
        if (branch.name) {
          yield { name: branch.name, start, end };
        }
        branch = branch.next.get(words[end]);
      }
    }
  }
}
