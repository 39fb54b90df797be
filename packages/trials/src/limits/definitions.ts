import assert from 'node:assert/strict';
import type { Entity } from '@backstage/catalog-model';
import type { JsonObject } from '@backstage/types';
import type {
  CheckResult,
  DatasetRows,
  Page,
} from 'backstage-plugin-data-refresh-common';
import { range } from 'lodash';
import { dashboard } from '../rig/entities';
import type { Case, Group, Trial } from './Trial';

const source = 'warehouse';

/** For the warehouse: the tables that a definition watches in place. */
export const WATCHED_TABLES = `create schema watched; ${range(1, 51)
  .map(n => `create table watched.t${n} as select 1 as id`)
  .join(';')}`;

interface Limit {
  name: string;
  most: number;
  definitionOf(size: number): JsonObject;
  refusal: RegExp;
  /** Checks the answer of the dashboard that is at the limit, once it has run. */
  checkAnswer(trial: Trial, index: number): Promise<void>;
}

function padded(length: number): JsonObject {
  const sql = `select length('${'x'.repeat(length)}') as n`;
  return { source, datasets: [{ name: 'main', sql }] };
}

const UNPADDED_BYTES = JSON.stringify(padded(0)).length;

const LIMITS: Limit[] = [
  {
    name: 'datasets',
    most: 50,
    definitionOf: size => ({
      source,
      datasets: range(1, size + 1).map(n => ({
        name: `set${n}`,
        sql: `select ${n} as n`,
      })),
    }),
    refusal: /up to 50 datasets\. Found 51/,
    async checkAnswer(trial, index) {
      const { rows } = await trial.get<DatasetRows>(index, '/data/set50');
      assert.deepEqual(rows, [{ n: 50 }]);
    },
  },
  {
    name: 'checks',
    most: 100,
    definitionOf: size => ({
      source,
      datasets: [{ name: 'main', sql: 'select 100 as n' }],
      checks: range(1, size + 1).map(n => ({
        name: `not-${n}`,
        dataset: 'main',
        sql: `from main where n = ${n}`,
      })),
    }),
    refusal: /up to 100 checks\. Found 101/,
    async checkAnswer(trial, index) {
      const { passed, failed } = (await trial.get(index)).checks;
      assert.deepEqual([passed, failed], [99, ['not-100']]);
    },
  },
  {
    name: 'tables',
    most: 50,
    definitionOf: size => ({
      source,
      tables: range(1, size + 1).map(n => `watched.t${n}`),
    }),
    refusal: /up to 50 tables\. Found 51/,
    async checkAnswer(trial, index) {
      await trial.until('each table to be read', async () => {
        const { items } = await trial.get<Page<CheckResult>>(index, '/checks');
        const read = items.filter(
          ({ name, state }) =>
            name.endsWith(': readable') && state === 'passed',
        );
        return read.length === 50;
      });
    },
  },
  {
    name: 'characters of runbook',
    most: 1000,
    definitionOf: size => ({
      ...padded(0),
      runbook: 'https://wiki.example.com/'.padEnd(size, 'x'),
    }),
    refusal: /up to 1000 characters/,
    async checkAnswer(trial, index) {
      assert.equal((await trial.get(index)).runbook?.length, 1000);
    },
  },
  {
    name: 'bytes',
    most: 256 * 1024,
    definitionOf: size => padded(size - UNPADDED_BYTES),
    refusal: /may take 256 KB/,
    async checkAnswer(trial, index) {
      const { rows } = await trial.get<DatasetRows>(index, '/data/main');
      assert.deepEqual(rows, [{ n: 256 * 1024 - UNPADDED_BYTES }]);
    },
  },
];

/** Definitions at each limit and one past it, as dashboards numbered from `first`. */
export function largeDefinitions(first: number): Group {
  const entities: Entity[] = [];
  const cases: Case[] = [];
  for (const { name, most, definitionOf, refusal, checkAnswer } of LIMITS) {
    const at = first + entities.length;
    const past = at + 1;
    entities.push(
      dashboard(at, definitionOf(most)),
      dashboard(past, definitionOf(most + 1)),
    );
    cases.push(
      {
        name: `A definition of ${most} ${name} runs`,
        async check(trial) {
          assert.equal((await trial.run(at)).failure, null);
          await checkAnswer(trial, at);
        },
      },
      {
        name: `A definition of ${most + 1} ${name} is refused`,
        async check(trial) {
          const { verdict, reason } = await trial.get(past);
          assert.equal(verdict, 'invalid');
          assert.match(reason, refusal);
        },
      },
    );
  }
  return { entities, cases };
}
