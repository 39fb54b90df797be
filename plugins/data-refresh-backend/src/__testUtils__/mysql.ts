/**
 * The URL of an account that can create databases and users, if the test
 * command found a MariaDB or MySQL server.
 */
export const mysqlUrl = process.env.DATA_REFRESH_TEST_MYSQL_URL;

export const describeWithMysql = mysqlUrl ? describe : describe.skip;
