import { createHash } from 'node:crypto';

/** Random choices that depend on nothing but a seed. */
export class Dice {
  private rolls = 0;

  constructor(private readonly seed) {}

  chance(share) {
    return this.roll() < share;
  }

  pick(options) {
    return options[Math.floor(this.roll() * options.length)];
  }

  private roll() {
    const hash = createHash('md5').update(`${this.seed} ${this.rolls++}`);
    return hash.digest().readUInt32BE() / 2 ** 32;
  }
}
