import { NameFinder, type Mention } from './NameFinder';
import { isModel, parseNodeId, type Result } from './parseArtifact';

// dbt makes these names itself, and always puts the model's name in them.
const GENERATED_NAME =
  /^(source_)?(not_null|unique|accepted_values|relationships|dbt_utils|dbt_expectations)_/;

function spellingsOf({ name, suffix, unique_id: id }: Result): string[] {
  return suffix ? [name, `${name}.${suffix}`, id] : [name, id];
}

/** `orders`, from that, `orders.v2` or `model.shop.orders`. */
function bareName(spelling: string): string {
  const id = parseNodeId(spelling);
  return isModel(id) ? id.name : spelling.split('.')[0];
}

/**
 * The part of an artifact that `target.models` asks for. An artifact does not
 * say which model a test is on, so a test is kept unless it is plainly another's.
 */
export class Selection {
  private readonly wanted: Set<string>;
  private readonly names: Set<string>;
  private readonly finder: NameFinder;

  constructor(wanted: string[], allModels: Result[]) {
    this.wanted = new Set(wanted);
    this.names = new Set(wanted.map(bareName));
    this.finder = new NameFinder([
      ...this.names,
      ...allModels.map(model => model.name),
    ]);
  }

  hasModel(model: Result): boolean {
    return spellingsOf(model).some(spelling => this.wanted.has(spelling));
  }

  /** The wanted models that are not among `models`. */
  missingFrom(models: Result[]): string[] {
    const present = new Set(models.flatMap(spellingsOf));
    return [...this.wanted].filter(spelling => !present.has(spelling));
  }

  /** It ignores the status: a failure once kept must be cleared by its pass. */
  hasTest(test: Result): boolean {
    if (test.kind === 'unit_test') {
      return this.names.has(test.name);
    }
    // A singular test has no hash, and may read any model whatever its name.
    if (!test.suffix || this.isReadBy(test)) {
      return true;
    }
    const owner = this.ownerOf(test);
    return owner ? this.names.has(owner) : !GENERATED_NAME.test(test.name);
  }

  private isReadBy({ compiled_code: sql }: Result): boolean {
    return (sql ?? '').split(/\W+/).some(word => this.names.has(word));
  }

  /** A model in the test's name, a wanted one for choice. */
  private ownerOf(test: Result): string | undefined {
    let other: Mention | undefined;
    for (const mention of this.finder.find(test.name)) {
      // `orders` within `stg_orders` is no mention of it. Within `orders_daily`
      // it may be, as the column's name follows the model's.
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
