export { tablesDriver as driver } from '../tables/tablesDriver';
