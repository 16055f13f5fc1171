"""`howdah stdio`."""

import pytest

from harness import BUILT_INS, LEGACY, MODERN, parse, rpc_request, run_command
from identities import make_login
from streams import Stdio

ERAS = pytest.mark.parametrize("era", [LEGACY, MODERN])


def tool_call(name, request_id, era=LEGACY, **arguments):
    return rpc_request("tools/call", {"name": name, "arguments": arguments}, era, request_id)[0]


@ERAS
def test_it_answers_every_call_made_before_the_input_ends(db, era):
    db.define(
        "echo(n int)",
        "json",
        "select format(E'{\\n\"n\": %s}', n)::json from pg_sleep(case n when 0 then 0.5 else 0 end)",
    )
    lines = [tool_call("echo", n, era, n=n) for n in range(3000)]
    done = run_command("stdio", {"database.url": db.url, "log.level": "debug"}, stdin="\ufeff" + "\r\n\r\n".join(lines))
    replies = [parse(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0 and replies[0]["id"] != 0
    assert {reply["id"]: reply["result"]["structuredContent"]["value"]["n"] for reply in replies} == {
        n: n for n in range(3000)
    }


def test_it_serves_as_the_configured_role(db):
    role = make_login(db, "desk")
    db.define("who()", "name", "select current_user", "@mcp Who.")
    db.define("mine()", "int", "select 1", f"@mcp Mine.\n@authorize {role}")
    db.define("theirs()", "int", "select 1", "@mcp Theirs.\n@authorize admin")
    with Stdio(db.cluster.url(db.name, role, "pw")) as stdio:
        stdio.request("tools/list")
        assert {tool["name"] for tool in stdio.message()["result"]["tools"]} == {"who", "mine", *BUILT_INS}
        stdio.write(tool_call("who", 1))
        assert stdio.message()["result"]["structuredContent"] == {"value": role}
        stdio.write(tool_call("query_sql", 2, sql="select current_user as u"))
        assert stdio.message()["result"]["structuredContent"] == {"items": [{"u": role}]}
        stdio.write(tool_call("theirs", 3))
        assert "roles" in stdio.message()["error"]["message"]
    with Stdio(db.cluster.admin_url(db.name)) as stdio:
        stdio.request("tools/list")
        assert not {tool["name"] for tool in stdio.message()["result"]["tools"]} & set(BUILT_INS)


@ERAS
def test_a_cancelled_call_stops_and_gets_no_answer(db, era):
    db.define("nap()", "void", "select pg_sleep(60)")
    with Stdio(db.url, era) as stdio:
        stdio.write(tool_call("nap", 5, era))
        db.wait_for_sleepers(1)
        stdio.tell(method="notifications/cancelled", params={"requestId": 5})
        db.wait_for_sleepers(0)
        stdio.request("tools/list", request_id=6)
        assert stdio.message()["id"] == 6


@ERAS
def test_it_tells_of_a_reload(db, era):
    with Stdio(db.url, era) as stdio:
        if era == MODERN:
            stdio.request("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
            assert stdio.message()["method"] == "notifications/subscriptions/acknowledged"
        db.define("tool()", "int", "select 1")
        assert stdio.message()["method"] == "notifications/tools/list_changed"


def test_a_bad_line_gets_an_error_and_the_next_is_served(db):
    with Stdio(db.url, "2025-03-26") as stdio:
        for line, code in ("{", -32700), ('"' + "x" * 17_000_000 + '"', -32700), ("7", -32600):
            stdio.write(line)
            assert stdio.message()["error"]["code"] == code
        stdio.write('[{"jsonrpc": "2.0", "id": 1, "method": "ping"}]')
        assert stdio.message() == [{"jsonrpc": "2.0", "id": 1, "result": {}}]


def test_without_a_database_it_says_so(tmp_path):
    done = run_command("stdio", {"database.url": f"host={tmp_path}"}, stdin=tool_call("any", 1))
    assert "cannot be reached" in parse(done.stdout)["error"]["message"] and done.returncode == 0


def test_a_long_queue_of_its_one_client_is_not_overload(db):
    db.define("nap()", "int", "select 1 from pg_sleep(0.02)", traits="language sql")
    with Stdio(db.url, settings={"database.pool_size": 4}) as client:
        for number in range(700):
            client.request("tools/call", {"name": "nap"}, number)
        assert not any(client.message()["result"]["isError"] for _ in range(700))
