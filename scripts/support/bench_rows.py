"""What the benchmark asks for. `<id>` stands for a number from 1 to 10,000."""

import base64
import json
from dataclasses import dataclass, field, replace
from typing import Literal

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
WIDE = r"""
    select format('create or replace function bench_wide() returns table (%s) language sql stable
                   as $$ select %s from generate_series(1, 10) g $$',
                  string_agg(format('c%s int, t%s text', n, n), ', '),
                  string_agg(format('g + %s, %L', n, 'text ' || n), ', '))
    from generate_series(1, 150) n \gexec
    comment on function bench_wide is E'HTTP GET\n@allow_anonymous'"""
NESTED = r"""
    drop type if exists bench_box cascade; create type bench_box as (label text, items bench_item[]);
    create function bench_nested() returns table (boxes bench_box[]) language sql stable as
    $$ select array(select (name, array(select i from bench_rows(10) i))::bench_box from bench_rows(5)) $$;
    comment on function bench_nested is E'HTTP GET\n@allow_anonymous'"""
COUNTER = r"""
    create or replace function bench_count(doc jsonb) returns int immutable return jsonb_array_length(doc);
    comment on function bench_count is E'HTTP POST\n@allow_anonymous\n@mcp Count the elements.'"""
LARGE = json.dumps([{"id": n, "note": f'a "note" on {n}', "sizes": [n, 0.5]} for n in range(75000)])
CATALOG_TOOL = """
    select howdah.create_sql_tool('item', 'One item by id.', 'select * from bench_point(${id})',
                                  howdah.tool_params(howdah.tool_param('id', 'int', 'Its id.')))"""
WRITE = """select bench_write(:id, '{"kind": "view", "n": 3}')"""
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
    # It sends the Mcp-Session-Id that `initialize` has given.
    session: bool = False
    # `tls` and `distant` have a server of their own.
    way: Literal["plain", "tls", "distant"] = "plain"


def request(method: str, params: str = "") -> str:
    return f'{{"jsonrpc":"2.0","id":1,"method":"{method}","params":{{{params}}}}}'


def tool_call(name: str, arguments: str) -> str:
    return request("tools/call", f'"name":"{name}","arguments":{arguments}')


def modern_tool_call(name: str, arguments: str) -> str:
    meta = '{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}'
    return request("tools/call", f'"name":"{name}","arguments":{arguments},"_meta":{meta}')


MODERN = MCP | {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "bench_point"}
POINT_ROW = Row("point", "/api/bench-point?id=<id>", POINT, "Item 7 ")
TOOL_ROW = Row("mcp-point", "/mcp", POINT, "Item 7 ", tool_call("bench_point", '{"id":<id>}'), MCP)
WRITE_ROW = Row("write", "/api/bench-write", WRITE, r"^\d+$", '{"item":<id>,"payload":{"kind":"view","n":3}}', JSON)
LARGE_ROW = Row(
    "json-5mb",
    "/api/bench-count",
    f"select bench_count('{LARGE}')",
    "75000",
    f'{{"doc":{LARGE}}}',
    JSON,
    2,
    ("-M", "simple"),
    COUNTER,
)
LOGIN_ROW = replace(POINT_ROW, name="login", headers=LOGIN, clients=8, pgbench=CONNECT)

# Those that take the most memory come last, as its peak never falls.
ROWS = {
    row.name: row
    for row in [
        Row("ping", "/api/bench-ping", "select bench_ping()", "^pong$"),
        POINT_ROW,
        replace(POINT_ROW, name="point-1c", clients=1),
        Row("rows100", "/api/bench-rows?n=100", HUNDRED, "Item 100 "),
        Row(
            "jwt", "/api/bench-secure-point?id=<id>", "select * from bench_secure_point(:id)", "Item 7 ", headers=READER
        ),
        WRITE_ROW,
        TOOL_ROW,
        Row("mcp-rows", "/mcp", HUNDRED, "Item 100 ", tool_call("bench_rows", '{"n":100}'), MCP),
        replace(TOOL_ROW, name="mcp-session", headers=MCP | READER, session=True),
        replace(TOOL_ROW, name="mcp-modern", body=modern_tool_call("bench_point", '{"id":<id>}'), headers=MODERN),
        Row("sql-file", "/api/bench-file?id=<id>", "select * from bench_item where id = :id", "Item 7 "),
        Row("cached", "/api/bench-cached?id=<id>", POINT, "Item 7 ", setup=CACHED),
        replace(POINT_ROW, name="tls", way="tls"),
        replace(POINT_ROW, name="distant", way="distant"),
        replace(WRITE_ROW, name="distant-write", way="distant"),
        replace(POINT_ROW, name="point-1000c", clients=1000),
        Row("wide", "/api/bench-wide", "select * from bench_wide()", "text 150", setup=WIDE),
        Row("nested", "/api/bench-nested", "select * from bench_nested()", "Item 10 ", setup=NESTED),
        LOGIN_ROW,
        replace(
            LOGIN_ROW,
            name="execute_sql",
            path="/mcp",
            body=tool_call("execute_sql", '{"sql":"select * from bench_point(<id>)"}'),
            headers=MCP | LOGIN,
        ),
        replace(
            LOGIN_ROW,
            name="catalog-tool",
            path="/mcp",
            body=tool_call("item", '{"id":<id>}'),
            headers=MCP | LOGIN,
            setup=CATALOG_TOOL,
        ),
        Row("tools-list", "/mcp", COMMENTS, "bench_tool_900", request("tools/list"), MCP, clients=8, setup=TOOLS),
        LARGE_ROW,
        replace(
            LARGE_ROW, name="mcp-json-5mb", path="/mcp", body=tool_call("bench_count", LARGE_ROW.body), headers=MCP
        ),
    ]
}
