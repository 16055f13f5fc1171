"""The protocol, in both eras."""

import base64
import json

import pytest

from clients import run_client
from conftest import new_database, serving
from harness import LEGACY, META, MODERN, rpc_request

ERAS = [LEGACY, MODERN]


@pytest.fixture(scope="module")
def server(cluster):
    with new_database(cluster) as db:
        db.define("double(n int)", "int", "select 2 * n", "@mcp Doubles.")
        db.define("many(n int)", "setof int", "select generate_series(1, n)", "@mcp")
        with serving(
            db,
            {
                "mcp.max_result_size": "1KiB",
                "log.level": "debug",
                "server.allowed_hosts": "db.example.com",
                "server.allowed_origins": "https://app.example.com",
            },
        ) as running:
            yield running


def code_of(reply):
    return reply.status, reply.json["error"]["code"]


@pytest.mark.parametrize("era", ERAS)
def test_the_official_client_lists_and_calls(server, era):
    seen = run_client("tools", server.url, era, "double", '{"n": 21}')
    assert (seen["version"], seen["tools"]) == (era, ["double", "many"])
    assert seen["result"]["structuredContent"] == {"value": 42}


def test_the_log_notes_an_mcp_only_routine_and_warns_of_a_missing_description(server):
    assert "debug public.double(integer): It is an MCP-only tool" in server.log()
    assert "warning public.many(integer): The tool has no description" in server.log()


@pytest.mark.parametrize(
    "asked, agreed",
    [
        ("2025-03-26", "2025-03-26"),
        ("2025-06-18", "2025-06-18"),
        (LEGACY, LEGACY),
        (MODERN, LEGACY),
        ("1999-01-01", LEGACY),
    ],
)
def test_initialize_agrees_on_a_revision(server, asked, agreed):
    body, _ = rpc_request("initialize", {"protocolVersion": asked, "capabilities": {}})
    assert server.post("/mcp", body).json["result"]["protocolVersion"] == agreed


def test_modern_results_describe_themselves(server):
    for method in "server/discover", "tools/list":
        result = server.rpc(method, era=MODERN).json["result"]
        assert (result["resultType"], result["ttlMs"], result["cacheScope"]) == ("complete", 0, "private")
        assert result["_meta"][META + "serverInfo"]["name"] == "howdah"
    assert MODERN in server.rpc("server/discover", era=MODERN).json["result"]["supportedVersions"]
    assert "resultType" not in server.call("double", {"n": 1})


def test_the_oldest_revision_has_batches_and_no_structure(server):
    call = {"jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": {"name": "double", "arguments": {"n": 2}}}
    batch = [call, {"jsonrpc": "2.0", "method": "notifications/initialized"}, 7]
    answered, invalid = server.post("/mcp", batch).json
    assert answered["result"] == {"content": [{"type": "text", "text": '{"value":4}'}], "isError": False}
    assert invalid["error"]["code"] == -32600
    assert "outputSchema" not in server.tools(era="2025-03-26")["double"]
    assert code_of(server.post("/mcp", batch, {"MCP-Protocol-Version": LEGACY})) == (400, -32600)


@pytest.mark.parametrize(
    "body, code",
    [
        ("{", -32700),
        ("", -32700),
        ("[]", -32600),
        ("7", -32600),
        ('{"id":1,"method":"ping"}', -32600),
        ('{"jsonrpc":"2.0","id":null,"method":"ping"}', -32600),
        ('{"jsonrpc":"2.0","id":1,"method":7}', -32600),
        ('{"jsonrpc":"2.0","id":1,"method":"ping","method":"tools/list"}', -32600),
    ],
)
def test_a_bad_message_is_refused(server, body, code):
    reply = server.post("/mcp", body)
    assert code_of(reply) == (400, code) and reply.json.get("id", 1) == 1


@pytest.mark.parametrize("request_id", ['x"y', 12345678901234567890123, -1])
def test_an_id_comes_back_as_it_was_sent(server, request_id):
    assert server.post("/mcp", *rpc_request("ping", request_id=request_id)).json["id"] == request_id


@pytest.mark.parametrize(
    "headers, meta, wanted",
    [
        ({"Mcp-Method": None}, {}, (400, -32020)),
        ({"Mcp-Method": "tools/list"}, {}, (400, -32020)),
        ({"Mcp-Name": "many"}, {}, (400, -32020)),
        ({"Mcp-Name": "=?base64?!!?="}, {}, (400, -32020)),
        ({"MCP-Protocol-Version": LEGACY}, {}, (400, -32020)),
        ({"MCP-Protocol-Version": "2099-01-01"}, {META + "protocolVersion": "2099-01-01"}, (400, -32022)),
        ({}, {META + "clientCapabilities": None}, (400, -32602)),
    ],
)
def test_a_modern_request_must_agree_with_its_headers(server, headers, meta, wanted):
    body, usual = rpc_request("tools/call", {"name": "double", "_meta": meta}, MODERN)
    reply = server.post("/mcp", body, {name: value for name, value in (usual | headers).items() if value})
    assert code_of(reply) == wanted and reply.json["id"] == 1


def test_a_name_may_come_in_base64(server):
    encoded = f"=?base64?{base64.b64encode(b'double').decode()}?="
    assert server.value("double", {"n": 1}, era=MODERN, headers={"Mcp-Name": encoded}) == 2


def test_each_era_has_its_own_methods_and_statuses(server):
    assert code_of(server.rpc("server/discover")) == (200, -32601)
    assert code_of(server.rpc("ping", era=MODERN)) == code_of(server.rpc("initialize", era=MODERN)) == (404, -32601)
    assert code_of(server.rpc("ping", era="2024-01-01")) == (400, -32022)
    assert code_of(server.rpc("tools/list", {"cursor": "made up"})) == (200, -32602)
    assert code_of(server.rpc("tools/call", {"name": 7})) == (200, -32602)
    assert server.get("/mcp", {"MCP-Protocol-Version": MODERN}).status == 405
    accepted = server.post("/mcp", {"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert (accepted.status, accepted.body) == (202, b"")


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Origin": "https://evil.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "evil.example"}, 403),
        ({"Host": "evil"}, 403),
        ({"Host": "evil.example", "Origin": "http://evil.example"}, 403),
        ({"Origin": "http://localhost.evil.example"}, 403),
        ({"Origin": "http://localhost:6274"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "db.example.com"}, 200),
        ({"Origin": "https://app.example.com"}, 200),
    ],
)
def test_origin_and_host_are_checked(server, headers, status):
    assert [server.rpc("tools/list", era=era, headers=headers).status for era in ERAS] == [status] * 2


def test_a_result_past_the_cap_is_an_error_that_names_it(server):
    assert "1 KiB" in server.tool_error("many", {"n": 500})
    assert len(server.call("many", {"n": 200})["structuredContent"]["items"]) == 200


def test_a_page_holds_a_thousand_tools(db, serve):
    db.run(
        """do $$ begin for i in 1..1001 loop
        execute format('create function t%s() returns int return 1; comment on function t%1$s is ''@mcp A.''', i);
        end loop; end $$"""
    )
    server = serve()
    first = server.rpc("tools/list").json["result"]
    second = server.rpc("tools/list", {"cursor": first["nextCursor"]}).json["result"]
    assert (len(first["tools"]), len(second["tools"]), "nextCursor" in second) == (1000, 1, False)
    assert len({tool["name"] for tool in first["tools"] + second["tools"]}) == 1001


@pytest.mark.parametrize("era, rows", [(LEGACY, 1), (MODERN, 0)])
def test_only_the_modern_era_cancels_when_the_connection_drops(db, serve, era, rows):
    db.run("create table t (n int)")
    db.define("slow()", "void", "select pg_sleep(1.5); insert into t values (1)", traits="language sql")
    connection = serve().connection()
    connection.request("POST", "/mcp", *rpc_request("tools/call", {"name": "slow"}, era))
    db.wait_for_sleepers(1)
    connection.close()
    db.wait_for_sleepers(0)
    db.run("begin; lock t; commit")
    assert db.run("select count(*) from t") == rows


def walk(schema):
    yield schema
    for inner in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        yield from walk(inner)


def test_input_schemas_are_the_plain_kind_that_every_client_accepts(db, serve):
    db.run("create type address as (street text, zip int); create type mood as enum ('up', 'down')")
    db.define(
        'ship(src address, stops address[], docs jsonb[], doc jsonb, id bigint, m mood[], int, "größe x" int, '
        "tags text[] default null)",
        "int",
        'select $7 + "größe x"',
        "@mcp Ships.\n@param_description id Its number.",
    )
    db.define("ping()", "int", "select 1")
    server = serve()
    tools = server.tools()
    schema = tools["ship"]["inputSchema"]
    for part in walk(schema):
        assert isinstance(part["type"], str) and not part.keys() & {"$ref", "oneOf", "anyOf", "format"}
        assert ("items" in part, "properties" in part) == (part["type"] == "array", part["type"] == "object")
    assert schema["required"] == ["stops", "docs", "doc", "id", "m", "arg7", "gr__e_x"]
    assert schema["properties"]["id"]["description"] == "Its number."
    assert schema["properties"]["m"]["items"]["enum"] == ["up", "down"]
    assert tools["ping"]["inputSchema"] == {"type": "object", "properties": {}}
    assert server.value("ship", dict.fromkeys(schema["required"]) | {"arg7": 1, "gr__e_x": 2}) == 3


def test_models_may_send_numbers_and_arrays_as_strings(db, serve):
    db.define("f(id int, tags int[], note text)", "text", "select concat_ws('|', id, tags, note)")
    server = serve()
    assert server.value("f", {"id": "7", "tags": "[1,2]", "note": "[1, 2]"}) == "7|{1,2}|[1, 2]"
    assert server.value("f", json.dumps({"id": 7.0, "tags": "{1,2}", "note": "x"})) == "7|{1,2}|x"
    assert '"id"' in server.tool_error("f", {"id": "7x", "tags": [], "note": ""})
    assert '"idd" is unknown.\nHINT: The parameters are: id, tags, note.' in server.tool_error("f", {"idd": 1})
