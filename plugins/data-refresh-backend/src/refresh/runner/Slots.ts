import { remove, sortedLastIndexBy } from 'lodash';

/** The most runs that wait for each other, to be stored together. */
const GROUP_SIZE = 32;
const GROUP_WAIT_MS = 250;

/** One job's claim to a slot. */
export interface Turn {
  /** Whether the job still lacks a slot. */
  readonly waiting: boolean;
  /** Resolves once the job has a slot, or has stopped waiting. */
  readonly started: Promise<void>;
  stopWaiting(): void;
  /** Gives up the slot or the place in line. Resolves when it is time to store the job's result. */
  leave(): Promise<void>;
}

interface Place {
  priority: number;
  start(): void;
}

/** Lets `size` jobs work at a time, the most urgent first. Jobs that end close together store their results as one group. */
export class Slots {
  private readonly line: Place[] = [];
  private readonly working = new Set<Place>();
  private readonly leaving: (() => void)[] = [];
  private timer?: NodeJS.Timeout;

  constructor(private readonly size: number) {}

  get inUse(): number {
    return this.working.size;
  }

  /** A `spare` turn starts at once, beyond `size`. */
  take(priority: number, spare = false): Turn {
    const { line, working } = this;
    const { promise: started, resolve: start } = Promise.withResolvers<void>();
    const place = { priority, start };
    if (spare) {
      working.add(place);
      start();
    } else {
      line.splice(sortedLastIndexBy(line, place, 'priority'), 0, place);
      this.fill();
    }
    const stopWaiting = (): void => {
      remove(line, each => each === place);
      start();
    };
    return {
      started,
      stopWaiting,
      get waiting() {
        return line.includes(place);
      },
      leave: () => {
        stopWaiting();
        working.delete(place);
        this.fill();
        return this.joinGroup();
      },
    };
  }

  private fill(): void {
    for (const place of this.line.splice(0, this.size - this.working.size)) {
      this.working.add(place);
      place.start();
    }
  }

  /** A job waits for others only while enough are in line to keep the slots busy. */
  private joinGroup(): Promise<void> {
    const release = (): void => {
      clearTimeout(this.timer);
      this.timer = undefined;
      this.leaving.splice(0).forEach(resolve => resolve());
    };
    return new Promise(resolve => {
      this.leaving.push(resolve);
      if (this.leaving.length >= Math.min(GROUP_SIZE, this.line.length)) {
        release();
      } else {
        this.timer ??= setTimeout(release, GROUP_WAIT_MS);
      }
    });
  }
}
