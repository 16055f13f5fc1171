"""What passes between client and routine while a call runs: progress, logs, cancellation and questions."""

import time

import pytest

from clients import run_client
from harness import LEGACY, META, MODERN, SECRET
from identities import basic, bearer, make_login
from server import BINARY, eventually
from streams import Agent, accept

ERAS = pytest.mark.parametrize("era", [LEGACY, MODERN])
NAP = {"name": "nap"}


@pytest.fixture
def refunds(db):
    db.run("create table refunds (id int, reason text); grant all on refunds to public")
    body = "insert into refunds values (id, reason) returning id"
    comment = "@mcp Refund.\n@mcp_confirm Refund it?\n@mcp_ask reason Why?"
    db.define("refund(id int, reason text)", "int", body, comment, "language sql")
    return lambda: db.run("select string_agg(id || reason, ',') from refunds")


def say_yes(question):
    return accept(reason="late") if question["params"]["message"] == "Why?" else accept()


@ERAS
@pytest.mark.parametrize("traits", ["stable", "volatile"])
def test_progress_and_logs_arrive_while_the_routine_runs(db, serve, era, traits):
    db.define(
        "work()",
        "int",
        """begin raise info 'progress 1/4 Reading'; raise notice 'progress 1/4'; raise info 'quiet';
        raise warning E'two\\nlines'; perform pg_advisory_xact_lock(1); raise info 'progress: 2.5'; return 1; end""",
        traits=f"language plpgsql {traits}",
    )
    agent = Agent(serve(), era)
    if era == LEGACY:
        agent.ask("logging/setLevel", {"level": "notice"})
    for _ in range(5):
        db.run("select pg_advisory_lock(1)")
        with agent.start("tools/call", {"name": "work"}, {"progressToken": "t", META + "logLevel": "notice"}) as events:
            assert events.message()["params"] == {"progressToken": "t", "progress": 1, "total": 4, "message": "Reading"}
            assert events.message()["params"] == {"level": "warning", "logger": "work", "data": "two\nlines"}
            db.run("select pg_advisory_unlock(1)")
            progress, response = events.rest()
        assert progress["params"]["progress"] == 2.5 and response["result"]["structuredContent"] == {"value": 1}
    assert agent.server.value("work", era=era) == 1


def test_postgresqls_own_notices_stay_on_the_server(db, serve):
    db.define("tidy()", "void", "drop table if exists hidden_name", traits="language sql")
    with Agent(serve(), LEGACY).start("tools/call", {"name": "tidy"}) as events:
        assert "hidden_name" not in str(events.rest())


def test_a_cancellation_stops_its_own_clients_call_alone(db, serve):
    db.run("create table done (n int)")
    db.define("nap()", "void", "insert into done values (1); select pg_sleep(60)", traits="language sql")
    server = serve({"auth.jwt_secret": SECRET})
    one, other = (Agent(server, LEGACY, headers=bearer(user_id="a")) for _ in range(2))
    with one.start("tools/call", NAP, request_id="7") as first, other.start(
        "tools/call", NAP, request_id="7"
    ) as second:
        db.wait_for_sleepers(2)
        cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "7"}}
        for headers in bearer(user_id="a"), one.headers | bearer(user_id="b"):
            assert server.post("/mcp", cancel, headers).status == 202
        one.tell(method="notifications/cancelled", params={"requestId": 7})
        time.sleep(0.3)
        assert db.sleepers() == 2
        one.tell(**cancel)
        assert first.rest() == []
        db.wait_for_sleepers(1)
        other.tell(**cancel)
        assert second.rest() == []
    assert db.run("select count(*) from done") == 0


def test_a_session_id_is_signed_and_stands_in_for_no_credentials(db, serve):
    db.define("secret()", "int", "select 1", "@mcp Secret.\n@authorize")
    server = serve({"auth.jwt_secret": SECRET})
    session = Agent(server, LEGACY, headers=bearer(user_id="a")).headers["Mcp-Session-Id"]
    assert server.rpc("tools/call", {"name": "secret"}, headers={"Mcp-Session-Id": session}).status == 401
    assert server.rpc("ping", headers={"Mcp-Session-Id": session[::-1]}).status == 404
    assert server.rpc("tools/list", era=MODERN, headers={"Mcp-Session-Id": "any"}).status == 200


@ERAS
def test_a_tool_runs_only_once_the_user_has_answered_and_confirmed(serve, refunds, era):
    agent, asked = Agent(serve(), era), []
    assert list(agent.server.tools()["refund"]["inputSchema"]["properties"]) == ["id"]

    def answer(question):
        asked.append(question["params"]["message"])
        assert refunds() is None
        return say_yes(question)

    for action in "decline", "cancel":
        declined = agent.call(
            "refund", {"id": 1}, lambda each: say_yes(each) if "Why" in str(each) else {"action": action}
        )
        assert declined["result"]["isError"]
    assert agent.call("refund", {"id": 1, "reason": "mine"})["result"]["isError"]
    assert agent.call("refund", {"id": 2}, answer)["result"]["structuredContent"] == {"value": 2}
    assert asked == ["Why?", 'Refund it?\nid: 2\nreason: "late"'] and refunds() == "2late"


def test_a_client_that_cannot_ask_is_refused(serve, refunds):
    server = serve()
    for agent in (
        Agent(server, LEGACY, {}),
        Agent(server, LEGACY, {"elicitation": {"url": {}}}),
        Agent(server, "2025-03-26"),
    ):
        assert "elicitation" in agent.call("refund", {"id": 1})["result"]["content"][0]["text"]
    assert "elicitation" in server.tool_error("refund", {"id": 1})
    reply = server.rpc("tools/call", {"name": "refund", "arguments": {"id": 1}}, MODERN)
    assert (reply.status, reply.json["error"]["data"]) == (400, {"requiredCapabilities": {"elicitation": {}}})
    assert refunds() is None


def test_the_state_is_bound_to_caller_and_arguments_and_expires(serve, refunds):
    server = serve({"auth.jwt_secret": SECRET, "mcp.answer_timeout": "2s"})
    yes = {"howdah.ask.reason": accept(reason="late"), "howdah.confirm": accept()}

    def round_of(user, number, state=None, responses=yes):
        params = {"name": "refund", "arguments": {"id": number}, "requestState": state, "inputResponses": responses}
        with Agent(server, MODERN, headers=bearer(user_id=user)).start("tools/call", params) as events:
            return events.message()

    first = round_of("a", 1)["result"]
    second = round_of("a", 1, first["requestState"])["result"]
    assert (list(first["inputRequests"]), list(second["inputRequests"])) == (["howdah.ask.reason"], ["howdah.confirm"])
    state = second["requestState"]
    for refused in round_of("b", 1, state), round_of("a", 2, state), round_of("a", 1, state[1:]):
        assert refused["error"]["code"] == -32602
    assert refunds() is None
    round_of("a", 1, state, yes | {"howdah.ask.reason": accept(reason="swapped")})
    assert refunds() == "1late"
    time.sleep(2)
    assert "expired" in round_of("a", 1, state)["error"]["message"]


@ERAS
def test_a_round_that_ends_in_a_question_is_rolled_back(db, serve, era):
    db.run("create table rounds (n int)")
    body = """declare answers jsonb := current_setting('mcp.answers'); begin insert into rounds values (1);
        if not answers ? 'r' then raise sqlstate 'MCASK' using message = '{"r": {"method": "roots/list"}}'; end if;
        return answers #>> '{r,roots,0,uri}'; end"""
    db.define("first_root()", "text", body, "@mcp Asks.\n@mcp_interactive", "language plpgsql")
    db.define(
        "babble()", "text", "begin raise sqlstate 'MCASK'; end", "@mcp Asks.\n@mcp_interactive", "language plpgsql"
    )
    agent = Agent(serve(), era)
    result = agent.call("first_root", answer=lambda _: {"roots": [{"uri": "file:///a"}]})["result"]
    assert result["structuredContent"] == {"value": "file:///a"} and db.run("select count(*) from rounds") == 1
    assert agent.call("babble")["result"]["isError"] and "must be JSON" in agent.server.log()


def test_a_waiting_login_holds_no_connection_and_a_stopping_server_does_not_wait(db, serve, refunds):
    server = serve({"auth.max_logins": 1})
    agent = Agent(server, LEGACY, headers=basic(make_login(db, "agent")))
    assert not agent.call("refund", {"id": 1}, say_yes)["result"]["isError"]
    with agent.start("tools/call", {"name": "refund", "arguments": {"id": 2}}) as events:
        events.message()
        server.process.terminate()
        assert events.rest()[-1]["result"]["isError"]
    assert refunds() == "1late"


@ERAS
@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_the_official_client_has_the_whole_conversation(db, serve, refunds, transport, era):
    db.define(
        "work()", "void", "begin raise info 'progress 1/2'; perform pg_sleep(0.1); end", traits="language plpgsql"
    )
    db.define("note()", "text", "select 'A note.'", "@mcp_resource a://note\n@mcp_prompt")
    target = [serve().url] if transport == "http" else [str(BINARY), "stdio", "--set", f"database.url={db.url}"]
    assert run_client("conversation", era, *target) == {
        "progress": [1],
        "refund": {"value": 3},
        "resource": "A note.",
        "prompt": "A note.",
    }
    assert refunds() == "3late"


def test_many_notices_are_no_part_of_the_result(db, serve):
    db.define(
        "chatty()",
        "int",
        "begin for n in 1..20000 loop raise info '%', repeat('x', 1000); end loop; return 1; end",
        traits="language plpgsql",
    )
    server = serve({"mcp.max_result_size": "1KiB"})
    assert [server.value("chatty") for _ in range(3)] == [1] * 3


def test_a_client_that_has_stopped_reading_can_cancel(db, serve):
    db.define(
        "flood()", "void", "begin loop raise info '%', repeat('x', 100000); end loop; end", traits="language plpgsql"
    )
    agent = Agent(serve(), LEGACY)
    blocked = "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'ClientWrite'"
    with agent.start("tools/call", {"name": "flood"}):
        time.sleep(1)
        assert db.admin(blocked) == 1
        agent.tell(method="notifications/cancelled", params={"requestId": 1})
        eventually(lambda: db.admin(blocked) == 0, "the statement to stop", 10)


def test_a_confirmation_is_for_a_valid_call_and_does_not_outlive_the_access_rule(db, serve, refunds):
    agent = Agent(serve(), LEGACY)
    assert (
        "bogus"
        in agent.call("refund", {"bogus": 1}, lambda each: accept(reason=each["params"]["message"]))["result"][
            "content"
        ][0]["text"]
    )

    def close_it(question):
        db.comment("refund", "@mcp Refund.\n@authorize admin")
        eventually(lambda: not agent.server.tools(), "a reload")
        return say_yes(question)

    assert (
        "has changed" in agent.call("refund", {"id": 1}, close_it)["result"]["content"][0]["text"] and refunds() is None
    )
