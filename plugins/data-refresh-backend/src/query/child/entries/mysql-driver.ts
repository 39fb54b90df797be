export { mysqlDriver as driver } from '../mysql/mysqlDriver';
