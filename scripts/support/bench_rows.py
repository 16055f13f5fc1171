"""What the benchmark asks for. `<id>` stands for a number from 1 to 10,000."""

import base64
from dataclasses import dataclass, field

from tokens import hs256

SECRET = "benchmark-secret-0123456789abcdef-0123456789"
SQL_FILE = "-- HTTP GET\n-- @allow_anonymous\nselect * from bench_item where id = :id;\n"

JSON = {"Content-Type": "application/json"}
MCP = JSON | {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-11-25"}
READER = {"Authorization": "Bearer " + hs256(SECRET, {"user_id": "1", "user_roles": ["reader"]})}
LOGIN = {"Authorization": "Basic " + base64.b64encode(b"bench:bench").decode()}
POINT = "select * from bench_point(:id)"
HUNDRED = "select * from bench_rows(100)"
COMMENTS = "select proname, description from pg_proc p join pg_description on objoid = p.oid where p.oid > 16383"
TOOLS = r"""
    select format('create or replace function bench_tool_%s(id int, note text default null) returns setof bench_item
                   language sql stable as $$ select * from bench_item where id = $1 $$', n),
           format('comment on function bench_tool_%s is %L', n, E'@mcp Look up an item by its id.\n@allow_anonymous')
    from generate_series(1, 1000) n \gexec"""
CACHED = r"""
    create or replace function bench_cached(id int) returns setof bench_item
    language sql stable as 'select * from bench_point(id)';
    comment on function bench_cached is E'HTTP GET\n@allow_anonymous\n@cached'"""
CONNECT = ("--connect", "-j8")


@dataclass(frozen=True)
class Row:
    name: str
    path: str
    # pgbench's statement.
    sql: str
    # A pattern that the reply for id 7 must have.
    expected: str
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    clients: int = 64
    pgbench: tuple[str, ...] = ("-M", "prepared")
    # SQL that only this row needs.
    setup: str = ""


def request(method: str, params: str = "") -> str:
    return f'{{"jsonrpc":"2.0","id":1,"method":"{method}","params":{{{params}}}}}'


def tool_call(name: str, arguments: str) -> str:
    return request("tools/call", f'"name":"{name}","arguments":{arguments}')


ROWS = {
    row.name: row
    for row in [
        Row("ping", "/api/bench-ping", "select bench_ping()", "^pong$"),
        Row("point", "/api/bench-point?id=<id>", POINT, "Item 7 "),
        Row("point-1c", "/api/bench-point?id=<id>", POINT, "Item 7 ", clients=1),
        Row("rows100", "/api/bench-rows?n=100", HUNDRED, "Item 100 "),
        Row("cached", "/api/bench-cached?id=<id>", POINT, "Item 7 ", setup=CACHED),
        Row("sql-file", "/api/bench-file?id=<id>", "select * from bench_item where id = :id", "Item 7 "),
        Row(
            "jwt", "/api/bench-secure-point?id=<id>", "select * from bench_secure_point(:id)", "Item 7 ", headers=READER
        ),
        Row("login", "/api/bench-point?id=<id>", POINT, "Item 7 ", headers=LOGIN, clients=8, pgbench=CONNECT),
        Row(
            "write",
            "/api/bench-write",
            """select bench_write(:id, '{"kind": "view", "n": 3}')""",
            r"^\d+$",
            '{"item":<id>,"payload":{"kind":"view","n":3}}',
            JSON,
        ),
        Row("mcp-point", "/mcp", POINT, "Item 7 ", tool_call("bench_point", '{"id":<id>}'), MCP),
        Row("mcp-rows", "/mcp", HUNDRED, "Item 100 ", tool_call("bench_rows", '{"n":100}'), MCP),
        Row(
            "execute_sql",
            "/mcp",
            POINT,
            "Item 7 ",
            tool_call("execute_sql", '{"sql":"select * from bench_point(<id>)"}'),
            MCP | LOGIN,
            clients=8,
            pgbench=CONNECT,
        ),
        Row("tools-list", "/mcp", COMMENTS, "bench_tool_900", request("tools/list"), MCP, clients=8, setup=TOOLS),
    ]
}
