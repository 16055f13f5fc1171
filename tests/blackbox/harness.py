"""Clients for the black-box tests, which drive the real binary against a real PostgreSQL."""

import http.client
import json
import socket
import ssl
import subprocess
from dataclasses import dataclass
from decimal import Decimal

import psycopg2

from cluster import clean_environment
from server import Server, command, eventually

LEGACY = "2025-11-25"
MODERN = "2026-07-28"
META = "io.modelcontextprotocol/"
BUILT_INS = ["describe_schema", "execute_sql", "query_sql"]
SECRET = "compat-suite-secret-0123456789abcdef"


def parse(text):
    """Strict JSON: every digit kept, no NaN, no repeated key."""

    def refuse(word):
        raise ValueError(f"{word} is not JSON")

    def unique(pairs):
        assert len(dict(pairs)) == len(pairs), f"a key is repeated in {pairs}"
        return dict(pairs)

    return json.loads(text, parse_float=Decimal, parse_constant=refuse, object_pairs_hook=unique)


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return parse(self.text)

    @property
    def type(self):
        return self.headers.get("Content-Type", "").split(";")[0]


class Database:
    """One database, owned by an ordinary role of the same name."""

    def __init__(self, cluster, name):
        self.cluster = cluster
        self.name = name
        self.url = cluster.create_database(name, name, "pool-password")
        self.reconnect()

    def reconnect(self):
        self._owner = self.connect(self.url)
        self._admin = self.connect(self.cluster.admin_url(self.name))

    @staticmethod
    def connect(url):
        connection = psycopg2.connect(url, client_encoding="UTF8", application_name="test")
        connection.autocommit = True
        return connection

    def close(self):
        self._owner.close()
        self._admin.close()

    def run(self, sql, *values, admin=False):
        """Returns the first value of the first row, if there is one."""
        with (self._admin if admin else self._owner).cursor() as cursor:
            cursor.execute(sql, values or None)
            row = cursor.fetchone() if cursor.description else None
        return row[0] if row else None

    def admin(self, sql, *values):
        return self.run(sql, *values, admin=True)

    def define(self, signature, returns, body, comment="HTTP\n@mcp A tool.", traits="language sql stable"):
        self.run(f"create or replace function {signature} returns {returns} {traits} as $body${body}$body$")
        self.comment(signature.split("(")[0], comment)

    def comment(self, name, text):
        self.run(f"comment on function {name} is %s", text)

    def sleepers(self):
        return self.admin(
            "select count(*) from pg_stat_activity where datname = %s and wait_event = 'PgSleep'", self.name
        )

    def wait_for_sleepers(self, count, seconds=10):
        eventually(lambda: self.sleepers() == count, f"{count} statements in pg_sleep", seconds)


class Client:
    tls: ssl.SSLContext | None = None

    def __init__(self, port):
        self.port = port

    def connection(self, source=None):
        options = {"timeout": 30, "source_address": source and (source, 0)}
        if self.tls:
            return http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls, **options)
        return http.client.HTTPConnection("127.0.0.1", self.port, **options)

    def socket(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=15)

    def raw(self, data):
        """Sends bytes, and returns all that comes back before the server closes."""
        with self.socket() as client:
            client.sendall(data)
            return b"".join(iter(lambda: client.recv(65536), b""))

    def request(self, method, target, body=None, headers=None, source=None):
        if isinstance(body, (dict, list)):
            body = json.dumps(body)
        headers = ({} if body is None else {"Content-Type": "application/json"}) | (headers or {})
        connection = self.connection(source)
        try:
            connection.request(method, target, body.encode() if isinstance(body, str) else body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, target, headers=None):
        return self.request("GET", target, headers=headers)

    def post(self, target, body=None, headers=None):
        return self.request("POST", target, body, headers)

    def rpc(self, method, params=None, era=LEGACY, headers=None):
        body, own_headers = rpc_request(method, params, era)
        return self.post("/mcp", body, own_headers | (headers or {}))

    def call(self, name, arguments=None, era=LEGACY, headers=None):
        """The result of a tool call. Arguments in a string are sent as they stand."""
        marker = "<arguments>"
        body, own_headers = rpc_request("tools/call", {"name": name, "arguments": marker}, era)
        text = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
        reply = self.post("/mcp", body.replace(f'"{marker}"', text), own_headers | (headers or {}))
        assert reply.status == 200 and "result" in reply.json, reply.text
        return reply.json["result"]

    def value(self, name, arguments=None, **options):
        result = self.call(name, arguments, **options)
        assert not result["isError"], result
        return result["structuredContent"]["value"]

    def tool_error(self, name, arguments=None, **options):
        result = self.call(name, arguments, **options)
        assert result["isError"], result
        return result["content"][0]["text"]

    def tools(self, **options):
        return {tool["name"]: tool for tool in self.rpc("tools/list", **options).json["result"]["tools"]}


class Howdah(Server, Client):
    pass


def rpc_request(method, params=None, era=LEGACY, request_id=1):
    params = dict(params or {})
    headers = {
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "MCP-Protocol-Version": era,
    }
    if era == MODERN:
        params["_meta"] = {META + "protocolVersion": era, META + "clientCapabilities": {}} | params.get("_meta", {})
        headers["Mcp-Method"] = method
        if name := params.get("name", params.get("uri")):
            headers["Mcp-Name"] = name
    return json.dumps({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}), headers


def run_command(name, settings, *options, config=None, environment=None, stdin=""):
    return subprocess.run(
        [*command(name, settings, config), *options],
        env=clean_environment() | (environment or {}),
        input=stdin,
        text=True,
        capture_output=True,
        timeout=60,
    )
