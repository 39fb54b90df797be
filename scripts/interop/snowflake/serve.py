"""Runs fakesnow on the given port, for Snowflake's Node.js client.

fakesnow answers in Arrow, and that client reads only JSON, so results are
written again as JSON. fakesnow also ignores a session's time zone.
"""

import datetime
import decimal
import importlib
import json
import re
import sys

import uvicorn
from starlette.responses import JSONResponse
from starlette.routing import Route

# `fakesnow.server` is also the name of a function.
server = importlib.import_module("fakesnow.server")

EPOCH = datetime.datetime(1970, 1, 1)


def seconds(delta):
    microseconds = delta // datetime.timedelta(microseconds=1)
    return f"{decimal.Decimal(microseconds).scaleb(-6):.9f}"


def to_text(value):
    if value is None:
        return None
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, datetime.datetime):
        if value.tzinfo:
            return f"{seconds(value - EPOCH.replace(tzinfo=datetime.UTC))} 1440"
        return seconds(value - EPOCH)
    if isinstance(value, datetime.date):
        return str((value - EPOCH.date()).days)
    if isinstance(value, datetime.time):
        return seconds(datetime.datetime.combine(EPOCH, value) - EPOCH)
    return f"{value:f}" if isinstance(value, decimal.Decimal) else str(value)


def to_rowset(table):
    columns = [column.to_pylist() for column in table.columns]
    return json.dumps([[to_text(value) for value in row] for row in zip(*columns)])


# What fakesnow takes for Arrow's bytes is then the rows as JSON.
server.to_sf = lambda table, rowtype: table
server.to_ipc = lambda table: to_rowset(table).encode()
server.b64encode = lambda data: data


async def query(request):
    sql = (await request.json())["sqlText"]
    if zone := re.match(r"alter session .*timezone = ('[^']+')", sql, re.S):
        session = server.to_conn(server.to_token(request))
        session._duck_conn.execute(f"set session TimeZone = {zone[1]}")
        empty = {"rowtype": [], "rowset": [], "returned": 0}
        return JSONResponse({"success": True, "data": empty})

    reply = json.loads((await server.query_request(request)).body)
    if reply["success"]:
        data = reply["data"]
        data.setdefault("rowset", json.loads(data.pop("rowsetBase64", "") or "[]"))
        data["returned"] = data["total"]
    return JSONResponse(reply)


server.app.routes[:0] = [
    Route("/queries/v1/query-request", query, methods=["POST"]),
    Route("/ready", lambda request: JSONResponse({})),
]

# DuckDB would download an extension that a query needs.
server.shared_fs.duck_conn.execute("set global autoinstall_known_extensions = false")
cursor = server.shared_fs.connect("shop", "mart").cursor()
cursor.execute("create table orders (id int)")
cursor.execute("insert into orders values (1), (2), (3)")
cursor.execute("create table line_items as select range as n from range(100001)")

uvicorn.run(server.app, host="127.0.0.1", port=int(sys.argv[1]))
