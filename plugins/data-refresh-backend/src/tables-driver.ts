export { tablesDriver as driver } from './sources/tables/tablesDriver';
