import { InputError, NotAllowedError, NotFoundError } from '@backstage/errors';
import {
  LONGEST_MAINTENANCE_DAYS,
  quote,
  unknownName,
  type MaintenanceBody,
  type MaintenanceWindow,
  type Page,
  type ScopeQuery,
} from 'backstage-plugin-data-refresh-common/internal';
import { chunk, compact, map, sortBy, uniq } from 'lodash';
import { recordOnOpenIncidents } from '../../alerting/incidents/events';
import { recordActivity } from '../../platform/activity';
import { BATCH_SIZE } from '../../platform/database/inBatches';
import { inTransaction } from '../../platform/database/transaction';
import { DAY, formatTime, toIso } from '../../platform/time';
import { reassignMaintenance } from '../../refresh/maintenance/assignMaintenance';
import {
  coveredBy,
  findCandidates,
  type Candidate,
  type Coverage,
} from '../../refresh/maintenance/coverage';
import {
  addWindow,
  endTurn,
  getWindows,
  type Window,
} from '../../refresh/maintenance/windows';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Board } from '../../verdict/board/Board';
import type { BoardView } from '../../verdict/board/BoardView';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { Maintenance } from '../../verdict/status/Status';
import { canSee, type Caller, type Rights } from '../access/Caller';
import { completeRef, resolveScope } from './scope';

const FURTHEST_START = 366 * DAY;
const MOST_WINDOWS_EACH = 100;

type Covered = Candidate & { dashboard: DashboardRecord };

/** A window's present or next turn, and the dashboards in the catalog that it covers. */
interface Turn {
  id: string;
  window: Window;
  times: Maintenance;
  covered: Covered[];
}

function timesOf(body: MaintenanceBody, now: number): Maintenance {
  const from = Math.max(now, body.from ? Date.parse(body.from) : now);
  const until = Date.parse(body.until);
  if (from > now + FURTHEST_START) {
    throw new InputError('from: Expected a time within the next year.');
  }
  if (until <= from) {
    throw new InputError(
      `until: Expected a time after ${from > now ? 'from' : 'now'}.`,
    );
  }
  if (until > from + LONGEST_MAINTENANCE_DAYS * DAY) {
    throw new InputError(
      `until: A window lasts ${LONGEST_MAINTENANCE_DAYS} days at most.`,
    );
  }
  return { from, until, reason: body.reason };
}

async function mayMuteAll(
  caller: Caller,
  rights: Rights,
  covered: Covered[],
): Promise<boolean> {
  // In batches, so that the first refusal spares the policy the rest.
  for (const some of chunk(map(covered, 'dashboard'), BATCH_SIZE)) {
    const isAllowed =
      some.every(({ entityRef }) => canSee(caller, entityRef)) &&
      (await rights.grantsOn(some)).every(({ run }) => run);
    if (!isAllowed) {
      return false;
    }
  }
  return true;
}

async function mayEnd(
  caller: Caller,
  rights: Rights,
  { window, covered }: Turn,
): Promise<boolean> {
  return (
    window.createdBy === caller.ref ||
    (await rights.isAdmin()) ||
    (covered.length > 0 && mayMuteAll(caller, rights, covered))
  );
}

/** Plans, lists and ends maintenance windows. */
export class MaintenanceOperations {
  /** The board makes a new view whenever a declaration changes. */
  private readonly listed = new WeakMap<BoardView, Covered[]>();

  constructor(
    private readonly context: SourceContext,
    private readonly board: Board,
  ) {}

  async list(
    caller: Caller,
    query: ScopeQuery,
  ): Promise<Page<MaintenanceWindow>> {
    const { scope } = await resolveScope(caller, query.entity);
    const turns = (await this.findTurns()).filter(
      ({ covered }) =>
        query.entity === undefined ||
        covered.some(
          ({ entityRef }) => scope === 'all' || scope.has(entityRef),
        ),
    );
    const items = await Promise.all(
      turns.map(turn => this.present(caller, turn)),
    );
    return { items: sortBy(compact(items), 'from'), pageInfo: {} };
  }

  plan(caller: Caller, body: MaintenanceBody): Promise<MaintenanceWindow> {
    const meta = { actionType: 'plan', ...body };
    return caller.audited('maintenance-mutate', meta, async () => {
      const { db, clock, settings } = this.context;
      const times = timesOf(body, clock());
      const { coverage, covered } = await this.requireCoverage(caller, body);
      const own = (await getWindows(db, settings)).filter(
        each => each.createdBy === caller.ref && each.turnAfter(clock()),
      );
      if (own.length >= MOST_WINDOWS_EACH) {
        throw new InputError(
          `You have planned ${MOST_WINDOWS_EACH} windows, which is the most. End one first.`,
        );
      }
      const key = await inTransaction(db, async tx => {
        const text = `Planned maintenance from ${formatTime(times.from, settings)} until ${formatTime(times.until, settings)}: ${times.reason}`;
        await this.record(tx, caller, covered, text);
        return addWindow(tx, times, coverage, caller.ref);
      });
      await reassignMaintenance(this.context);
      const window = {
        key,
        coverage,
        createdBy: caller.ref,
        schedule: null,
        turnAfter: () => times,
      };
      const turn = { id: String(key), window, times, covered };
      return (await this.present(caller, turn))!;
    });
  }

  end(caller: Caller, id: string): Promise<MaintenanceWindow> {
    const meta = { actionType: 'end', id };
    return caller.audited('maintenance-mutate', meta, async () => {
      const { db, clock } = this.context;
      const turn = (await this.findTurns()).find(each => each.id === id);
      const shown = turn && (await this.present(caller, turn));
      if (!shown) {
        throw new NotFoundError(
          `There is no maintenance window ${quote(id)}, or it is over.`,
        );
      }
      if (!(await mayEnd(caller, caller, turn))) {
        throw new NotAllowedError(
          'A window can be ended by its maker, an admin, or someone who could mute all that it covers.',
        );
      }
      await inTransaction(db, async tx => {
        const text = `${shown.active ? 'Ended' : 'Called off'} the maintenance: ${shown.reason}`;
        await this.record(tx, caller, turn.covered, text);
        await endTurn(tx, turn.window, turn.times);
      });
      await reassignMaintenance(this.context);
      const until = toIso(Math.max(turn.times.from, clock()));
      return { ...shown, until, active: false, canEnd: false };
    });
  }

  /** What a request covers, provided that the caller could mute all of it. */
  private async requireCoverage(
    caller: Caller,
    { entities = [], sources = [], owners = [] }: MaintenanceBody,
  ): Promise<{ coverage: Coverage; covered: Covered[] }> {
    const dashboardIds = [];
    for (const given of uniq(entities)) {
      const ref = completeRef(given, 'resource');
      if (!ref) {
        throw new InputError(`entities: ${quote(given)} is not an entity ref.`);
      }
      dashboardIds.push((await caller.require(ref, 'run')).dashboard.id);
    }
    const named = {
      dashboardIds,
      entities: [],
      sources: uniq(sources),
      owners: uniq(owners),
    };
    const covered = (await this.findListed()).filter(
      coveredBy({ ...named, makerRefs: null }, []),
    );
    const isAdmin = await caller.isAdmin();
    const used = new Set(covered.flatMap(each => each.sources));
    const owning = new Set(map(covered, 'owner'));
    const isKnown =
      sources.every(name => used.has(name)) &&
      owners.every(ref => owning.has(ref));
    // The refusal is the same whether dashboards are hidden, another team's or absent, so that it reveals nothing.
    if (
      !(isAdmin || isKnown) ||
      (sources.length + owners.length > 0 &&
        !(await mayMuteAll(caller, caller, covered)))
    ) {
      throw new NotAllowedError(
        'A window on a source or an owner is allowed only if you own or operate all its dashboards, and have the permission data-refresh.run. Name your own dashboards instead, or ask an admin.',
      );
    }
    const configured = [...this.context.sources.keys()];
    const unknown = sources.find(
      name => !used.has(name) && !configured.includes(name),
    );
    if (unknown !== undefined) {
      throw new InputError(
        `sources: ${unknownName('source', unknown, configured)}`,
      );
    }
    const makerRefs = caller.kind === 'user' ? caller.ownershipRefs : null;
    return { coverage: { ...named, makerRefs }, covered };
  }

  private async findListed(): Promise<Covered[]> {
    const view = await this.board.read();
    const listed =
      this.listed.get(view) ??
      (await findCandidates(this.context.db)).flatMap(each => {
        const { dashboard } = view.get(each.id) ?? {};
        return dashboard ? { ...each, dashboard } : [];
      });
    this.listed.set(view, listed);
    return listed;
  }

  private async findTurns(): Promise<Turn[]> {
    const { db, clock, settings } = this.context;
    const windows = await getWindows(db, settings);
    const listed = windows.length > 0 ? await this.findListed() : [];
    return windows.flatMap(window => {
      const times = window.turnAfter(clock());
      if (!times) {
        return [];
      }
      // The id holds the turn's start, so that a repeated request cannot end the next turn too.
      const id = window.schedule
        ? `${window.key}@${times.from}`
        : String(window.key);
      const covers = coveredBy(window.coverage, settings.admins);
      return { id, window, times, covered: listed.filter(covers) };
    });
  }

  /** Resolves to nothing if the caller may see none of it. */
  private async present(
    caller: Caller,
    turn: Turn,
  ): Promise<MaintenanceWindow | undefined> {
    const { id, window, times, covered } = turn;
    const { coverage, createdBy, schedule } = window;
    const seen = covered.filter(({ entityRef }) => canSee(caller, entityRef));
    const isMaker = createdBy === caller.ref;
    const knowsAll = isMaker || (await caller.shown.isAdmin());
    // A policy can hide dashboards from an admin too, and the reason may name them.
    const isShown =
      covered.length === 0 ? knowsAll : isMaker || seen.length > 0;
    if (!isShown) {
      return undefined;
    }
    const isNamed = coveredBy(
      { ...coverage, sources: [], owners: [], makerRefs: null },
      [],
    );
    const sources = new Set(seen.flatMap(each => each.sources));
    const owners = new Set(map(seen, 'owner'));
    return {
      id,
      from: toIso(times.from),
      until: toIso(times.until),
      reason: times.reason,
      active: times.from <= this.context.clock(),
      entities: map(seen.filter(isNamed), 'entityRef'),
      sources: coverage.sources.filter(name => knowsAll || sources.has(name)),
      owners: coverage.owners.filter(ref => knowsAll || owners.has(ref)),
      dashboards: seen.length,
      by: createdBy,
      schedule,
      canEnd: await mayEnd(caller, caller.shown, turn),
    };
  }

  /** Adds a line to the activity feed of each covered dashboard, and to the timelines of its open incidents. */
  private async record(
    tx: SourceContext['db'],
    caller: Caller,
    covered: Covered[],
    text: string,
  ): Promise<void> {
    const now = this.context.clock();
    await recordOnOpenIncidents(tx, map(covered, 'id'), now, {
      type: 'maintenance',
      actor: caller.ref,
      text,
    });
    await recordActivity(
      tx,
      now,
      ...covered.map(({ id }) => ({
        kind: 'incident' as const,
        dashboardId: id,
        actor: caller.ref,
        text,
      })),
    );
  }
}
