import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../rig/Database';
import { refOf } from '../../rig/entities';
import type { Query } from '../Evidence';
import type { Clock } from './Clock';
import { Relay } from './Relay';

const CHANGE_EVERY_MS = 50;
const NOTICE = /<asked (\d+) (\d+) (\d+) ([tf])>/g;

/**
 * Every row carries the edition of the data and the number of rows in it, so a
 * mix of two editions shows. `witnessed_rows` also tells the proxy of each
 * execution, in a notice, and takes long enough for the data to change.
 * Some dashboards' queries take far longer, so that a replica is seldom idle.
 */
const schema = (role: string, password: string): string => `
  create role ${role} login password '${password}';
  create table state as select 0 as edition, false as spoilt;
  grant select on state to ${role};

  create view facts as
    select edition, generate_series(1, total) as position, total, spoilt
    from state, lateral (select 20 + edition % 30 as total) size;
  grant select on facts to ${role};

  create function witnessed_rows(dashboard int, fragile boolean)
  returns setof facts stable language plpgsql as $$
  declare seen state := (select state from state);
  begin
    raise notice '<asked % % % %>',
      dashboard, current_setting('application_name'), seen.edition, seen.spoilt;
    if fragile and seen.spoilt then
      raise 'Could not sign in with ${password}';
    end if;
    perform pg_sleep(${(2 * CHANGE_EVERY_MS) / 1000} + 0.3 * (dashboard % 5));
    return query select * from facts;
  end $$`;

/** A database whose data keeps changing, behind a proxy that can be cut. */
export class Source implements AsyncDisposable {
  static async start(database: Database, clock: Clock): Promise<Source> {
    const source = new Source(database, clock);
    await database.query(schema(database.name, source.password));
    source.relay = await Relay.start(
      () => database.url,
      server => source.watch(server),
    );
    source.changed = source.keepChanging();
    return source;
  }

  readonly password = randomBytes(16).toString('hex');
  readonly queries: Query[] = [];
  /** While it holds, some dashboards' queries fail, and others' checks. */
  spoilt = false;
  relay!: Relay;
  private isStopped = false;
  private changed?: Promise<void>;
  private readonly events = new EventEmitter<{
    query: [replica: number];
  }>().setMaxListeners(0);

  private constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  urlFor(replica: number): string {
    const { name } = this.database;
    return `postgres://${name}:${this.password}@127.0.0.1:${this.relay.port}/${name}?application_name=${replica}`;
  }

  /** The replica that next starts a query, unless `signal` aborts first. */
  nextAsker(signal: AbortSignal): Promise<number | undefined> {
    return once(this.events, 'query', { signal }).then(
      ([replica]) => replica,
      () => undefined,
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.isStopped = true;
    await this.relay[Symbol.asyncDispose]();
    await this.changed;
  }

  private async keepChanging(): Promise<void> {
    while (!this.isStopped) {
      await this.database.query(
        'update state set edition = edition + 1, spoilt = $1',
        [this.spoilt],
      );
      await sleep(CHANGE_EVERY_MS);
    }
  }

  private watch(server: Socket): void {
    let unread = '';
    server.on('data', chunk => {
      unread = this.witness(unread + chunk.toString('latin1'));
    });
  }

  /** Records the notices in `text`, and returns what may begin another. */
  private witness(text: string): string {
    for (const [, index, replica, edition, spoilt] of text.matchAll(NOTICE)) {
      this.queries.push({
        dashboard: refOf(+index),
        at: this.clock.now(),
        edition: +edition,
        spoilt: spoilt === 't',
      });
      this.events.emit('query', +replica);
    }
    return text.replace(NOTICE, '').slice(-64);
  }
}
