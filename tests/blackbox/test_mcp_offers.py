"""Resources, prompts, completion and rich results."""

import base64

import pytest

from harness import LEGACY, MODERN, SECRET
from identities import bearer
from streams import Agent

ERAS = pytest.mark.parametrize("era", [LEGACY, MODERN])


def read(agent, uri):
    return agent.ask("resources/read", {"uri": uri})


def complete(agent, reference, name, value, **settled):
    params = {"ref": reference, "argument": {"name": name, "value": value}, "context": {"arguments": settled}}
    return agent.ask("completion/complete", params)["result"]["completion"]


@ERAS
def test_resources_are_listed_and_read(db, serve, tmp_path, era):
    db.run("create table orders as select 7 as id, 'paid' as status")
    db.define("one(_id int)", "orders", "select * from orders where id = _id", "@mcp_resource shop://orders/{id} One.")
    db.define("newest()", "text", "select 'newest'", "@mcp_resource shop://orders/new\n@mcp_title Newest\nThe last.")
    db.define("file(path text)", "text", "select nullif(path, 'none')", "@mcp_resource files:///{+path}")
    db.define(
        "logo(name text)",
        "bytea",
        r"select '\x00ff'::bytea",
        "@mcp_resource files:///{name}.png\nContent-Type: image/png",
    )
    (tmp_path / "all.sql").write_text("-- @mcp_resource shop://orders.csv\n-- @raw\n-- @separator ,\ntable orders")
    agent = Agent(serve({"sqlfiles.path": tmp_path}), era)

    assert agent.ask("resources/list")["result"]["resources"][1] == {
        "name": "newest",
        "title": "Newest",
        "description": "The last.",
        "uri": "shop://orders/new",
        "mimeType": "text/plain",
    }
    assert len(agent.ask("resources/templates/list")["result"]["resourceTemplates"]) == 3
    assert agent.ask("tools/list")["result"]["tools"] == []
    for uri, wanted in {
        "shop://orders/7": {"mimeType": "application/json", "text": '{"id":7,"status":"paid"}'},
        "shop://orders/new": {"mimeType": "text/plain", "text": "newest"},
        "shop://orders.csv": {"mimeType": "text/csv", "text": '7,"paid"'},
        "files:///a/b%20c": {"mimeType": "text/plain", "text": "a/b c"},
        "files:///a.png": {"mimeType": "image/png", "blob": "AP8="},
    }.items():
        assert read(agent, uri)["result"]["contents"] == [{"uri": uri} | wanted]
    for uri in "shop://orders/8", "shop://orders/7/x", "files:///none", "files:///%zz", "other:":
        error = read(agent, uri)["error"]
        assert (error["code"], error["data"]) == (-32602 if era == MODERN else -32002, {"uri": uri})
    for uri in "shop://orders/x", "files:///%ff", "files:///%00":
        assert "Parameter" in read(agent, uri)["error"]["message"]


@ERAS
def test_a_prompt_is_text_or_rows_of_messages(db, serve, era):
    db.define(
        "review(id int, depth int default 2)", "text", "select 'Review ' || id || '/' || depth", "@mcp_prompt Review."
    )
    db.define(
        "chat()", "table (role text, content text)", "values ('user', 'Hi'), ('assistant', 'Yes?')", "@mcp_prompt"
    )
    agent = Agent(serve(), era)

    def get(name, **arguments):
        return agent.ask("prompts/get", {"name": name, "arguments": arguments})

    arguments = agent.ask("prompts/list")["result"]["prompts"][1]["arguments"]
    assert arguments == [{"name": "id", "required": True}, {"name": "depth", "required": False}]
    assert get("review", id="7", depth="")["result"]["messages"] == [
        {"role": "user", "content": {"type": "text", "text": "Review 7/2"}}
    ]
    assert [(each["role"], each["content"]["text"]) for each in get("chat")["result"]["messages"]] == [
        ("user", "Hi"),
        ("assistant", "Yes?"),
    ]
    assert get("review")["error"]["code"] == get("nothing")["error"]["code"] == -32602


def test_enums_complete_by_themselves_and_routines_complete_the_rest(db, serve):
    db.run("create type pace as enum ('slow', 'Steady', 'fast')")
    db.define(
        "trip(country text, city text, pace pace)",
        "text",
        "select ''",
        "@mcp_prompt\n@mcp_resource t://{country}/{city}/{pace}",
    )
    db.define(
        "cities(typed text, country text)",
        "setof text",
        "select concat(country, typed, n) from generate_series(1, 101) n",
        "@mcp_complete trip.city",
    )
    agent = Agent(serve(), MODERN)
    for reference in {"type": "ref/prompt", "name": "trip"}, {
        "type": "ref/resource",
        "uri": "t://{country}/{city}/{pace}",
    }:
        assert complete(agent, reference, "pace", "s")["values"] == ["slow", "Steady"]
        assert complete(agent, reference, "country", "s")["values"] == []
        cities = complete(agent, reference, "city", "o", country="no-")
        assert (cities["values"][0], len(cities["values"]), cities["total"], cities["hasMore"]) == (
            "no-o1",
            100,
            101,
            True,
        )


@ERAS
def test_the_access_rule_holds_for_every_method(db, serve, era):
    db.define("secret(a text default '')", "text", "select 'x'", "@mcp_prompt\n@mcp_resource s://{a}\n@authorize admin")
    db.define("open(b text)", "text", "select 'x'", "@mcp_prompt")
    db.define("names(typed text)", "setof text", "select 'x'", "@mcp_complete b\n@authorize admin")
    server = serve({"auth.jwt_secret": SECRET})
    requests = [("resources/read", {"uri": "s://1"}), ("prompts/get", {"name": "secret"})]
    requests += [
        (
            "completion/complete",
            {"ref": {"type": "ref/prompt", "name": name}, "argument": {"name": argument, "value": ""}},
        )
        for name, argument in (("secret", "a"), ("open", "b"))
    ]
    for headers, status in ({}, 401), (bearer(user_id="1"), 403), (bearer(user_id="1", user_roles=["admin"]), 200):
        assert {server.rpc(*request, era, headers).status for request in requests} == {status}
        templates = server.rpc("resources/templates/list", None, era, headers).json["result"]["resourceTemplates"]
        prompts = server.rpc("prompts/list", None, era, headers).json["result"]["prompts"]
        assert (len(templates), len(prompts)) == ((1, 2) if status == 200 else (0, 1))


@ERAS
@pytest.mark.parametrize(
    "method, member",
    [
        ("tools/list", "tools"),
        ("prompts/list", "prompts"),
        ("resources/list", "resources"),
        ("resources/templates/list", "resourceTemplates"),
    ],
)
def test_every_list_has_pages(db, serve, era, method, member):
    for n in range(5):
        db.define(f"f{n}()", "int", "select 1", f"@mcp One.\n@mcp_prompt\n@mcp_resource a://{n}")
        db.define(f"g{n}(x int)", "int", "select 1", f"@mcp_resource b://{n}/{{x}}")
    agent, pages, cursor = Agent(serve({"mcp.page_size": 2}), era), [], None
    while cursor or not pages:
        result = agent.ask(method, {"cursor": cursor})["result"]
        pages.append([entry["name"][1] for entry in result[member]])
        cursor = result.get("nextCursor")
    assert pages == [["0", "1"], ["2", "3"], ["4"]]
    assert agent.ask(method, {"cursor": "x"})["error"]["code"] == -32602


def test_rich_results_titles_and_hints(db, serve):
    data = "convert_to(repeat('x', 100), 'UTF8')"
    db.define(
        "photo()",
        "bytea",
        f"select {data}",
        "@mcp A photo.\n@mcp_media_type image/png\n@mcp_title Photo\n@mcp_hint closed_world",
    )
    db.define("paper()", "bytea", f"select {data}", "@mcp A paper.\n@mcp_media_type application/pdf")
    db.define(
        "blocks()",
        "setof json",
        f"""values (json_build_object('type', 'audio', 'mimeType', 'audio/wav', 'data', encode({data}, 'base64'))),
        ('{{"type": "resource_link", "uri": "a://b", "name": "b"}}'), ('{{"type": "image"}}')""",
        "@mcp Blocks.\n@mcp_content",
    )
    server, encoded = serve(), base64.b64encode(b"x" * 100).decode()

    photo = server.tools()["photo"]
    assert photo["title"] == "Photo" and "outputSchema" not in photo
    assert photo["annotations"] == {"title": "Photo", "readOnlyHint": True, "openWorldHint": False}
    assert "title" not in server.tools(era="2025-03-26")["photo"]
    assert server.call("photo")["content"] == [{"type": "image", "mimeType": "image/png", "data": encoded}]
    assert server.call("paper")["content"][0]["resource"]["blob"] == encoded
    blocks = server.call("blocks")["content"]
    assert [block["type"] for block in blocks] == ["audio", "resource_link", "text"] and blocks[0]["data"] == encoded
    assert server.call("blocks", era="2025-03-26")["content"][1] == {"type": "text", "text": "a://b"}


@pytest.mark.parametrize(
    "line, cause",
    [
        ("@mcp_resource orders", "no scheme"),
        ("@mcp_resource a://{?x}", "placeholder"),
        ("@mcp_resource a://{y}", "not a parameter"),
        ("@mcp_resource a://b", "no value for x"),
        ("@mcp X.\n@mcp_hint read_only", "not a hint"),
        ("@mcp X.\n@mcp_ask y Why?", "@mcp_ask"),
        ("@mcp X.\n@mcp_media_type png", "media type"),
        ("@mcp_complete x", "give a list"),
        ("@mcp X.\n@mcp_confrim", "mcp_confirm"),
    ],
)
def test_a_wrong_line_is_a_fault_unless_the_plugin_is_off(db, check, line, cause):
    db.define("f(x int)", "int", "select 1", "HTTP\n" + line)
    assert cause in str(check()["faults"])
    assert check({"plugins.mcp": "off"})["faults"] == []


def test_instructions_come_from_the_settings_or_the_database(db, serve):
    db.run(f"comment on database {db.name} is 'Prices are in cents.'")
    assert serve().rpc("initialize").json["result"]["instructions"] == "Prices are in cents."
    assert (
        serve({"mcp.instructions": "Be brief."}).rpc("server/discover", era=MODERN).json["result"]["instructions"]
        == "Be brief."
    )
