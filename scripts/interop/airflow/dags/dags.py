"""The DAGs of airflow.interop.test.ts, which steers tasks by making files."""

import os
import time
from datetime import timedelta
from pathlib import Path

import pendulum
from airflow.exceptions import AirflowSkipException
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, Asset, task
from airflow.timetables.assets import AssetOrTimeSchedule
from airflow.timetables.events import EventsTimetable
from airflow.timetables.trigger import CronTriggerTimetable

NEW_YORK = pendulum.datetime(2025, 1, 1, tz="America/New_York")
ORDERS = Asset("postgres://db:5432/shop/sales/orders")


def is_told_to(action, dag, task_id):
    return Path(os.environ["AIRFLOW_HOME"], f"{dag.dag_id}.{task_id}.{action}").exists()


@task
def work(dag=None, ti=None):
    while is_told_to("wait", dag, ti.task_id):
        time.sleep(0.5)
    if is_told_to("skip", dag, ti.task_id):
        raise AirflowSkipException()
    if is_told_to("fail", dag, ti.task_id):
        raise RuntimeError("The test asked for a failure")


def scheduled(dag_id, schedule):
    with DAG(dag_id, schedule=schedule, start_date=NEW_YORK):
        EmptyOperator(task_id="load")


scheduled("new_york", "0 6 * * 1-5")
scheduled("kolkata", CronTriggerTimetable("0 6 * * *", timezone="Asia/Kolkata"))
scheduled("odd_days_or_saturdays", "0 16 */2 * SAT")
scheduled("every_two_hours", timedelta(hours=2))
scheduled("events", EventsTimetable([NEW_YORK]))
scheduled("by_hand", None)
scheduled("paused", "@daily")
scheduled("consumer", [ORDERS])
scheduled(
    "asset_or_time",
    AssetOrTimeSchedule(
        timetable=CronTriggerTimetable("0 6 * * *", timezone="UTC"),
        assets=[Asset("refunds")],
    ),
)

# Its asset is ready, and starts the consumer, before its own run has ended.
with DAG("producer", schedule=None, tags=["core"], default_args={"owner": "data"}):
    load = work.override(task_id="load", outlets=[ORDERS])()
    load >> work.override(task_id="tidy", trigger_rule="none_failed")()

# Only the last task decides a run's state, so this one succeeds when `load` fails.
with DAG("forgiving", schedule=None):
    work.override(task_id="load")() >> EmptyOperator(task_id="end", trigger_rule="all_done")

# The watcher runs only after a failure, and is skipped in every healthy run.
with DAG("with_watcher", schedule=None):
    work.override(task_id="load")() >> work.override(task_id="watcher", trigger_rule="one_failed")()

with DAG("plain", schedule=None):
    work.override(task_id="load")()

with DAG("slow", schedule=None):
    work.override(task_id="load")() >> EmptyOperator(task_id="end")
