export { postgresDriver as driver } from '../postgres/postgresDriver';
