import type { PartReport } from '../../reports/Report';
import { groupsOf } from './listings';
import {
  isModel,
  parseNodeId,
  type Result,
  type TestedNodes,
} from './parseArtifact';

// These bound the work for each text, however long it is.
const MAX_NAME_WORDS = 32;
const MAX_TEXT_WORDS = 128;

interface Branch {
  name?: string;
  next: Map<string, Branch>;
}

/** Where a name occurs in a longer one, counted in words. */
interface Mention {
  name: string;
  start: number;
  end: number;
}

/** Finds names within `snake_case` text, as whole words. */
class NameFinder {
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

// dbt makes these names itself, and always puts the model's name in them.
const GENERATED_NAME =
  /^(source_)?(not_null|unique|accepted_values|relationships|dbt_utils|dbt_expectations)_/;

function spellingsOf(id: string): string[] {
  const { name, suffix } = parseNodeId(id);
  return suffix ? [name, `${name}.${suffix}`, id] : [name, id];
}

/** Whether an entry of `target.models` means this part. */
export function isSpelled({ id, name }: PartReport, spelling: string): boolean {
  return id
    ? spellingsOf(id).includes(spelling)
    : bareName(name) === bareName(spelling);
}

export function isFromArtifact({ id, groups }: PartReport): boolean {
  return !!id && !!groups?.includes(groupsOf(id)[0]);
}

/** Whether the part is a dbt model, seed or snapshot that `target.models` leaves out. */
export function isLeftOut(part: PartReport, wanted: string[]): boolean {
  return (
    wanted.length > 0 &&
    isFromArtifact(part) &&
    isModel(parseNodeId(part.id!)) &&
    !wanted.some(spelling => isSpelled(part, spelling))
  );
}

function wordsOf({ compiled_code: sql }: Result): string[] {
  return (sql ?? '').split(/\W+/);
}

/** Gives `orders` for `orders`, `orders.v2` and `model.shop.orders`. */
function bareName(spelling: string): string {
  const id = parseNodeId(spelling);
  return isModel(id) ? id.name : spelling.split('.')[0];
}

/**
 * The part of an artifact that `target.models` asks for. Only a manifest says
 * which model a test is on. Without one, only tests clearly on other models are dropped.
 */
export class Selection {
  private readonly wanted: Set<string>;
  private readonly names: Set<string>;
  private readonly inFile: Set<string>;
  private readonly finder: NameFinder;

  constructor(
    wanted: string[],
    allModels: Result[],
    private readonly tested: TestedNodes,
  ) {
    this.wanted = new Set(wanted);
    this.names = new Set(wanted.map(bareName));
    this.inFile = new Set(allModels.map(model => model.name));
    this.finder = new NameFinder([...this.names, ...this.inFile]);
  }

  hasModel(id: string): boolean {
    return spellingsOf(id).some(spelling => this.wanted.has(spelling));
  }

  /** The wanted models that are not among `models`. */
  missingFrom(models: Result[]): string[] {
    const present = new Set(
      models.flatMap(model => spellingsOf(model.unique_id)),
    );
    return [...this.wanted].filter(spelling => !present.has(spelling));
  }

  /** Ignores the status, so that a test's pass clears its earlier failure. */
  hasTest(test: Result): boolean {
    const on = this.tested[test.unique_id];
    if (on) {
      return on.some(id => this.hasModel(id));
    }
    if (test.seemsOn) {
      return test.seemsOn.some(name => this.names.has(name));
    }
    if (test.kind === 'unit_test') {
      return this.names.has(test.name);
    }
    // A singular test has no hash, and may read any model whatever its name.
    if (!test.suffix || wordsOf(test).some(word => this.names.has(word))) {
      return true;
    }
    const owner = this.ownerOf(test);
    return owner ? this.names.has(owner) : !GENERATED_NAME.test(test.name);
  }

  /** The file's models that a test names or reads, if there are any. */
  guessModels(test: Result): string[] | undefined {
    const names = [this.ownerOf(test), ...wordsOf(test)].filter(
      (name): name is string => !!name && this.inFile.has(name),
    );
    return names.length > 0 ? [...new Set(names)] : undefined;
  }

  /** A model in the test's name, preferring a wanted model. */
  private ownerOf(test: Result): string | undefined {
    let other: Mention | undefined;
    for (const mention of this.finder.find(test.name)) {
      // `stg_orders` does not mention the model `orders`. `orders_daily` may,
      // since `daily` could be a column.
      const isWithinOther =
        other && other.start < mention.start && mention.end <= other.end;
      if (this.names.has(mention.name)) {
        if (!isWithinOther) {
          return mention.name;
        }
      } else if (!other || mention.end > other.end) {
        other = mention;
      }
    }
    return other?.name;
  }
}
