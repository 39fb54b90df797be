/* eslint-disable @backstage/no-relative-monorepo-imports -- test code is not among a package's exports */
export { AirbyteMock } from '../../../data-refresh-backend-module-airbyte/src/__testUtils__/AirbyteMock';
export { airbyteToolType } from '../../../data-refresh-backend-module-airbyte/src/airbyteToolType';
export { AirflowMock } from '../../../data-refresh-backend-module-airflow/src/__testUtils__/AirflowMock';
export { airflowToolType } from '../../../data-refresh-backend-module-airflow/src/airflowToolType';
export { PowerBiMock } from '../../../data-refresh-backend-module-powerbi/src/__testUtils__/PowerBiMock';
export { powerBiToolType } from '../../../data-refresh-backend-module-powerbi/src/powerBiToolType';
export { TableauMock } from '../../../data-refresh-backend-module-tableau/src/__testUtils__/TableauMock';
export { tableauToolType } from '../../../data-refresh-backend-module-tableau/src/tableauToolType';
export { SupersetMock } from '../../../data-refresh-backend-module-superset/src/__testUtils__/SupersetMock';
export { supersetToolType } from '../../../data-refresh-backend-module-superset/src/supersetToolType';
export { RealSuperset } from '../../../data-refresh-backend-module-superset/src/__testUtils__/RealSuperset';
export { bigquerySourceType } from '../../../data-refresh-backend-module-bigquery/src/bigquerySourceType';
export { snowflakeSourceType } from '../../../data-refresh-backend-module-snowflake/src/snowflakeSourceType';
