export { postgresDriver as driver } from './sources/postgres/postgresDriver';
