"""Runs bqemulator's command, with no downloads, and three things that it lacks."""

import re

from bqemulator.api.routes import jobs
from bqemulator.cli import main
from bqemulator.domain.errors import InvalidQueryError
from bqemulator.jobs import executor
from bqemulator.storage.engine import DuckDBEngine
from sqlglot import exp

# It would download DuckDB's extensions, which only GEOGRAPHY and Avro need.
DuckDBEngine._load_spatial = lambda engine: engine.execute(
    "set global autoinstall_known_extensions = false"
)
DuckDBEngine._load_format_extensions = lambda engine: None

# It gives a UNION no statement type.
classify = executor._classify_parsed_tree
executor._classify_parsed_tree = lambda tree: (
    "SELECT" if isinstance(tree, exp.SetOperation) else classify(tree)
)

handle_query_job = jobs._handle_query_job


async def handle_as_bigquery(project, job, config, *, ctx, **rest):
    """Applies the job's time zone, and words a missing column as BigQuery does."""
    for each in config["query"].get("connectionProperties", []):
        if each["key"] == "time_zone":
            ctx.engine.execute("set TimeZone = ?", [each["value"]])
    try:
        return await handle_query_job(project, job, config, ctx=ctx, **rest)
    except InvalidQueryError as error:
        if column := re.search(r'Referenced column "(.+?)" not found', str(error)):
            raise InvalidQueryError(f"Unrecognized name: {column[1]}") from error
        raise


jobs._handle_query_job = handle_as_bigquery

main()
