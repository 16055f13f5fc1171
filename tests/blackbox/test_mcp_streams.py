"""Change notifications."""

import contextlib
import resource
import time
from pathlib import Path

import pytest

from bounds import assert_peak_below
from harness import LEGACY, META, MODERN, SECRET, rpc_request
from identities import basic, bearer, make_login
from streams import Agent

ERAS = pytest.mark.parametrize("era", [LEGACY, MODERN])


@ERAS
def test_a_stream_hears_of_what_changed_and_nothing_else(db, serve, era):
    db.define("one(id int)", "int", "select id", "@mcp_resource a://{id}")
    db.define("secret()", "int", "select 1", "@mcp_resource a://secret\n@authorize")
    with Agent(serve(), era).listen("a://1", "a://secret") as events:
        db.define("tool()", "int", "select 1", "@mcp A tool.")
        assert events.message()["method"] == "notifications/tools/list_changed"
        db.run("revoke execute on function tool from public")
        assert events.message()["method"] == "notifications/tools/list_changed"
        db.define("prompt()", "int", "select 1", "@mcp_prompt")
        assert events.message()["method"] == "notifications/prompts/list_changed"
        db.run("notify howdah_resource, 'a://2'; notify howdah_resource, 'a://secret'; notify howdah_resource, 'a://1'")
        tag = {"_meta": {META + "subscriptionId": 1}} if era == MODERN else {}
        assert events.message() == {
            "jsonrpc": "2.0",
            "method": "notifications/resources/updated",
            "params": {"uri": "a://1"} | tag,
        }


def test_an_older_client_has_one_stream_and_can_unsubscribe(db, serve):
    db.define("one(id int)", "int", "select id", "@mcp_resource a://{id}")
    agent = Agent(serve(), LEGACY)
    with agent.listen("a://1", "a://2") as first, agent.listen() as second:
        assert first.rest() == []
        agent.ask("resources/unsubscribe", {"uri": "a://1"})
        db.run("notify howdah_resource, 'a://1'; notify howdah_resource, 'a://2'")
        assert second.message()["params"] == {"uri": "a://2"}


def test_a_stream_ends_with_its_token_or_its_server_and_holds_no_login(db, serve):
    server = serve({"auth.jwt_secret": SECRET, "auth.max_logins": 1, "mcp.max_streams": 2})
    login = basic(make_login(db, "agent"))
    with Agent(server, MODERN, headers=login).listen() as lasting:
        assert server.tools(headers=login)
        with Agent(server, MODERN, headers=bearer(user_id="a", exp=int(time.time()) + 2)).listen() as brief:
            assert server.rpc("subscriptions/listen", {"notifications": {}}, MODERN).status == 503
            assert brief.rest()[-1]["result"]["resultType"] == "complete"
        server.process.terminate()
        assert lasting.rest()[-1]["result"]["resultType"] == "complete"


def test_five_thousand_idle_streams_cost_no_threads_and_little_memory(db, serve):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    server = serve()
    threads = Path(f"/proc/{server.process.pid}/task")
    before = len(list(threads.iterdir()))
    body, headers = rpc_request("subscriptions/listen", {"notifications": {"toolsListChanged": True}}, MODERN)
    fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    request = f"POST /mcp HTTP/1.1\r\nHost: localhost\r\n{fields}Content-Length: {len(body)}\r\n\r\n{body}".encode()
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(server.socket()) for _ in range(5000)]
        for client in clients:
            client.sendall(request)

        def everyone_hears(word):
            for client in clients:
                while word not in (heard := client.recv(4096)):
                    assert heard

        everyone_hears(b"acknowledged")
        db.define("tool()", "int", "select 1")
        everyone_hears(b"list_changed")
        assert len(list(threads.iterdir())) <= before
        assert_peak_below(server, 100)


@ERAS
def test_a_subscription_does_not_outlive_the_access_rule(db, serve, era):
    for name in "ab":
        db.define(f"{name}()", "int", "select 1", f"@mcp_resource r://{name}")
    with Agent(serve(), era).listen("r://a", "r://b") as events:
        db.comment("a", "@mcp_resource r://a\n@authorize")
        assert events.message()["method"] == "notifications/resources/list_changed"
        db.run("notify howdah_resource, 'r://a'; notify howdah_resource, 'r://b'")
        assert events.message()["params"]["uri"] == "r://b"
