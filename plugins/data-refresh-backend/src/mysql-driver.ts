export { mysqlDriver as driver } from './sources/mysql/mysqlDriver';
