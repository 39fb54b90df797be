import type { RunStage, Stream } from 'backstage-plugin-data-refresh-common';
import type { QueryCost } from 'backstage-plugin-data-refresh-node/driver';
import { sumBy } from 'lodash';
import { toIso, type Clock } from '../../platform/time';
import type { Progress } from '../../query/engine/Engine';
import type { RunProgress } from '../runs/RunRecord';
import { withSample } from '../runs/samples';

const MEASURES = ['bytesScanned', 'bytesBilled', 'computeMs'] as const;

/** Gathers what the engine reports into a run's stages, streams and cost. */
export class ProgressTracker {
  private streams: Stream[] = [];
  private samples: RunProgress['samples'] = [];

  constructor(
    private readonly clock: Clock,
    private stages: RunProgress['stages'],
    private cost: RunProgress['cost'],
  ) {}

  get current(): RunProgress {
    const { stages, streams, samples, cost } = this;
    const counted = streams.filter(stream => stream.rows !== null);
    const rows = counted.length > 0 ? sumBy(counted, 'rows') : null;
    return { stages, streams, samples, rows, cost };
  }

  /** The dataset being read, if any. */
  get dataset(): string | undefined {
    return this.streams.find(stream => stream.state === 'running')?.name;
  }

  expect(datasets: string[]): void {
    this.streams = datasets.map(name => ({
      name,
      state: 'pending',
      rows: null,
      startedAt: null,
      finishedAt: null,
    }));
  }

  enter(stage: RunStage): void {
    if (!this.stages.some(entered => entered.stage === stage)) {
      this.stages = [...this.stages, { stage, startedAt: toIso(this.clock()) }];
    }
  }

  addCost(cost: QueryCost): void {
    for (const measure of MEASURES) {
      const amount = Math.round(cost[measure] ?? NaN);
      if (Number.isSafeInteger(amount) && amount >= 0) {
        const total = (this.cost?.[measure] ?? 0) + amount;
        this.cost = { ...this.cost, [measure]: total };
      }
    }
  }

  report(progress: Progress): void {
    if (progress.type === 'cost') {
      this.addCost(progress.cost);
      return;
    }
    if (progress.type === 'stage') {
      this.enter(progress.stage);
      return;
    }
    const now = toIso(this.clock());
    this.streams = this.streams.map(stream =>
      stream.name === progress.dataset
        ? {
            name: stream.name,
            state: progress.done ? 'succeeded' : 'running',
            rows: progress.rows,
            startedAt: stream.startedAt ?? now,
            finishedAt: progress.done ? now : null,
          }
        : stream,
    );

    this.samples = withSample(this.samples, this.current.rows, this.clock());
  }
}
