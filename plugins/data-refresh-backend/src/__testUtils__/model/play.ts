import { range } from 'lodash';
import { Backend } from './Backend';
import { DAY, MINUTE, roundsOf, SCHEDULES, SECOND, START } from './calendar';
import { History } from './History';
import { behindSince, truthOf } from './oracle';
import * as properties from './properties';
import { mend, rerun, takeStep } from './steps';
import { noteTrouble, spansOf } from './timeSpent';
import { markChecked, Warehouse } from './Warehouse';

/** The seeds 0 to 99 share a clock, as do 100 to 199, and so on. */
export const BATCH = 100;

/** Enough for a chain of three to refresh link by link. */
const SWEEPS = 4;

/** Plays histories side by side on one backend. None of them can affect another. */
class Batch {
  private readonly rounds;
  private readonly clock;
  private readonly histories;
  private readonly warehouse;
  /** The times between rounds, in which the backend is down. */
  private readonly waits = [];
  private backend;

  constructor(seeds, tally) {
    this.rounds = roundsOf(Math.floor(seeds[0] / BATCH));
    this.clock = { now: START - MINUTE, ahead: 0, wasFastAt: 0 };
    this.histories = seeds.map(seed => new History(seed, this.clock, tally));
    this.warehouse = new Warehouse(name => this.historyOf(name));
  }

  async play(db) {
    let entities = [];
    this.backend = await Backend.start(db, {
      engine: this.warehouse,
      entities: () => entities,
      now: this.clock.now,
    });
    const sync = () => {
      entities = this.histories.flatMap(history => history.entities());
      return this.backend.replica.syncCatalog();
    };
    try {
      await sync();
      for (const round of this.rounds) {
        await this.waitFor(round);
        await this.act(round);
        await sync();
        await this.runUnscheduled(round);
        await this.judgeBeforeSweep();
        await this.settle();
        await this.judge();
        // The history must come out the same however seldom it is recorded.
        if (this.rounds.indexOf(round) % 3 === 0 || round.ahead) {
          await this.backend.replica.recordHistory();
        }
      }
      await this.judgeReports();
      const rows = await this.backend.list();
      await this.each(history => properties.holdRecovered(history, rows));
    } finally {
      await this.backend.close();
    }
    return this.histories.filter(({ violation }) => violation);
  }

  private historyOf(name) {
    const seed = Number(/-(\d+)-/.exec(name)?.[1]);
    return this.histories.find(history => history.seed === seed);
  }

  private async each(action) {
    for (const history of this.histories) {
      if (!history.violation) {
        await action(history);
      }
    }
  }

  private setTime(now, ahead = this.clock.ahead) {
    Object.assign(this.clock, { now, ahead });
    this.backend.portal.now = now + ahead;
  }

  /** Lets a second pass, so that what happens next is later than what has happened. */
  private tick() {
    this.setTime(this.clock.now + SECOND);
  }

  private async waitFor(round) {
    const [from, to] = [this.clock.now, round.at];
    this.waits.push({ from, to });
    await this.each(history =>
      history.dashboards.forEach(each => {
        noteTrouble(history, each);
        each.spans.set(from, spansOf(history, each, from, to));
        noteTrouble({ ...history, clock: { ...this.clock, now: to } }, each);
      }),
    );
  }

  private async judgeReports() {
    const isKept = ({ from }) => this.clock.now - from < 365 * DAY;
    for (const wait of this.waits.filter(isKept)) {
      const items = await this.backend.reliability(wait);
      await this.each(history => properties.holdReport(history, items, wait));
    }
  }

  private async act({ at, ahead = 0, phase }) {
    const { backend, clock } = this;
    const waited = at - clock.now;
    this.setTime(at, ahead);
    clock.wasFastAt = ahead ? at : clock.wasFastAt;
    if (waited > DAY) {
      await backend.replica.collect();
    }
    await this.each(async history => {
      if (ahead) {
        history.note({ name: 'The clock' }, 'is two hours fast for 14 s');
        history.count('a fast clock');
        // By that clock, any gap in the catalog is a long one.
        history.named.forEach(each => (each.wasLost ||= !!each.goneAt));
      }
      if (phase === 'step') {
        await takeStep(history, backend);
      } else if (phase === 'mend') {
        mend(history);
      }
    });
    await this.finishRuns();
  }

  /** Starts the runs that the backend does not schedule, upstream ones first. */
  private async runUnscheduled({ phase }) {
    for (const position of range(3)) {
      this.tick();
      await this.each(async history => {
        const each = history.dashboards[position];
        if (each && isDue(history, each, phase)) {
          await rerun(each, history, this.backend);
        }
      });
      await this.finishRuns();
    }
  }

  private async finishRuns() {
    await this.backend.replica.runner.idle();
    this.warehouse.recordReads();
  }

  private async settle() {
    const { replica, portal } = this.backend;
    for (const _ of range(SWEEPS)) {
      this.tick();
      await replica.sweep();
      await replica.deliver();
      for (const message of portal.inbox.splice(0)) {
        properties.holdMessage(this.historyOf(message.recipient), message);
      }
      await replica.runner.wake();
      await this.finishRuns();
    }
    await this.each(history =>
      history
        .listed()
        .filter(
          each => each.check && !each.mistake && each.state !== 'archived',
        )
        .forEach(markChecked),
    );
  }

  /** A verdict must be right when it is read, even if no sweep has come yet. */
  private async judgeBeforeSweep() {
    if (!this.clock.ahead) {
      const rows = await this.backend.list('verdict=up_to_date');
      await this.each(history => properties.holdNoFalseGreen(history, rows));
    }
  }

  private async judge() {
    const { backend } = this;
    const rows = await backend.list();
    await properties.holdCountsAgree(this.histories[0], rows, backend);
    await this.each(async history => {
      for (const each of history.listed()) {
        const { verdict } = rows.get(each.name) ?? {};
        if (verdict !== each.verdict) {
          history.note(each, `shows ${(each.verdict = verdict)}`);
        }
      }
      if (history.dice.chance(0.04)) {
        await properties.holdSurfacesAgree(history, rows, backend);
      }
      // No verdict can be right while the clock is wrong.
      if (!this.clock.ahead) {
        properties.holdNoFalseGreen(history, rows);
        properties.holdNoFalseAlarm(history, rows);
        properties.holdDueIsRun(history);
        properties.holdTroubleIsTold(history);
      }
    });
  }
}

/** Whether a job's time has come, or someone would now refresh a dashboard by hand. */
function isDue(history, dashboard, phase) {
  const { kind, schedule, ranAt, declaredAt, stopped } = dashboard;
  if (phase === 'catch up') {
    const follows = schedule === 'after upstream';
    const starters = follows ? history.upstreamsOf(dashboard) : [dashboard];
    const unscheduled =
      kind !== 'executed' || starters.every(each => each.schedule === 'manual');
    const isBehind =
      follows &&
      kind !== 'executed' &&
      behindSince(history, dashboard, ranAt) <= history.clock.now;
    return isBehind || (unscheduled && truthOf(history, dashboard) !== 'good');
  }
  const dueAt =
    schedule === 'after upstream'
      ? behindSince(history, dashboard, ranAt)
      : SCHEDULES[schedule].next(Math.max(ranAt, declaredAt));
  return kind !== 'executed' && !stopped && dueAt <= history.clock.now;
}

/** Plays the histories of some seeds of one batch, and gives those that broke a property. */
export const play = (db, seeds, tally) => new Batch(seeds, tally).play(db);
