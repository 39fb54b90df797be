"""Sends events with the OpenLineage client, which its environment variables set up.

Each argument is `TYPE:job:run`, or `TYPE:job:run:parent job:parent run`.
"""

import sys
from datetime import datetime, timezone
from uuid import NAMESPACE_OID, uuid5

from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import Job, OutputDataset, Run, RunEvent, RunState
from openlineage.client.facet_v2 import (
    error_message_run,
    output_statistics_output_dataset,
    parent_run,
)


def run_id(name):
    return str(uuid5(NAMESPACE_OID, name))


client = OpenLineageClient()
for argument in sys.argv[1:]:
    event_type, job, run, *parent = argument.split(":")
    facets = {}
    if parent:
        facets["parent"] = parent_run.ParentRunFacet(
            run=parent_run.Run(runId=run_id(parent[1])),
            job=parent_run.Job(namespace="etl", name=parent[0]),
        )
    if event_type == "FAIL":
        facets["errorMessage"] = error_message_run.ErrorMessageRunFacet(
            message="No such table", programmingLanguage="python"
        )
    rows = output_statistics_output_dataset.OutputStatisticsOutputDatasetFacet(rowCount=7)
    orders = OutputDataset(namespace="db", name="orders", outputFacets={"outputStatistics": rows})
    client.emit(
        RunEvent(
            eventType=RunState[event_type],
            eventTime=datetime.now(timezone.utc).isoformat(),
            run=Run(runId=run_id(run), facets=facets),
            job=Job(namespace="etl", name=job),
            outputs=[orders] if event_type == "COMPLETE" else [],
        )
    )
