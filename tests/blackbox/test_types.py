"""Every type, in and out, on both surfaces. PostgreSQL's to_json() is the oracle."""

import csv
import io
import json
import random
from decimal import Decimal

import jsonschema
import pytest

from conftest import new_database, serving
from harness import parse

AWKWARD = ["", " ", "NULL", "null", 'a"b', "c\\d", "e\nf\t\x01", "{x,y}", "(1,2)", "é🐘", "'; --", "\\", '""']
SCALARS = {
    "bool": ["t", "f"],
    "int2": ["-32768"],
    "int4": ["0", "2147483647"],
    "int8": ["9007199254740993", "-9223372036854775808"],
    "numeric": ["12345678901234567890.120", "NaN", "Infinity", "-0.000000000000000000001"],
    "float4": ["0.1", "-Infinity", "3.4028235e38"],
    "float8": ["NaN", "-0", "1e-300", "0.30000000000000004"],
    "text": AWKWARD,
    "varchar(9)": AWKWARD,
    "char(9)": ["ab"],
    "name": ["x y"],
    '"char"': ["a"],
    "citext": AWKWARD,
    "date": ["2024-02-29", "infinity", "0044-03-15 BC", "12345-01-01"],
    "time": ["24:00", "12:34:56.789"],
    "timetz": ["01:02:03+05:45"],
    "timestamp": ["2024-01-01 00:00:00.000001", "-infinity", "0001-01-01 BC"],
    "timestamptz": ["2024-06-01 12:00+05:45", "infinity", "0100-01-01 00:00+00 BC", "1800-01-01 Europe/Amsterdam"],
    "interval": ["1 year -2 mons 3 days -04:05:06.7", "0"],
    "bytea": ["\\x", "\\x00ff5c22"],
    "money": ["-1234.50"],
    "json": ['{"a_b" : [1.10, null]}', '"s"', "[[1],2]", "12345678901234567890123"],
    "jsonb": ['{"k":"\\"v"}', "true"],
    "uuid": ["00000000-0000-0000-0000-00000000002a"],
    "inet": ["::1", "10.0.0.0/8"],
    "macaddr": ["08:00:2b:01:02:03"],
    "varbit": ["0101", ""],
    "oid": ["42"],
    "xml": ['<a b="c"/>'],
    "tsvector": ["a:1 'b c'"],
    "point": ["(1.5,-2)"],
    "box": ["(1,2),(3,4)"],
    "int4range": ["[1,5)", "empty"],
    "tstzrange": ["[2024-01-01 00:00+01,)"],
    "nummultirange": ["{[1,2],(3,)}"],
    "mood": ["so so", 'x"y', "NULL"],
    "ltree": ["a.b"],
    "hstore": ['a_b=>1, "c d"=>NULL', ""],
}
SETUP = """create extension hstore; create extension citext; create extension ltree;
    create type mood as enum ('so so', 'x"y', 'NULL')"""


def literal(text):
    return "'" + text.replace("'", "''") + "'"


class Generator:
    """Makes nested types, and SQL for values of them."""

    def __init__(self, db, seed):
        self.db, self.random, self.prefix, self.count = db, random.Random(seed), f"g{seed}_", 0

    def name(self):
        self.count += 1
        return f"{self.prefix}{self.count}"

    def type(self, depth, array_allowed=True):
        kind = self.random.choice(["scalar", "domain", "composite", "composite"] + ["array"] * 2 * array_allowed)
        name, make = getattr(self, kind if depth else "scalar")(depth - 1)
        return name, lambda: f"null::{name}" if self.random.random() < 0.12 else make()

    def scalar(self, _):
        name, values = self.random.choice(list(SCALARS.items()))
        return name, lambda: f"{literal(self.random.choice(values))}::{name}"

    def domain(self, depth):
        (base, make), name = self.type(depth), self.name()
        self.db.run(f"create domain {name} as {base}")
        return name, lambda: f"({make()})::{name}"

    def composite(self, depth):
        fields, name = [self.type(depth) for _ in range(self.random.randint(1, 3))], self.name()
        self.db.run(f"create type {name} as ({', '.join(f'field_{i} {field[0]}' for i, field in enumerate(fields))})")
        return name, lambda: f"row({', '.join(field[1]() for field in fields)})::{name}"

    def array(self, depth):
        element, make = self.type(depth, array_allowed=False)

        def value():
            form = self.random.choice(["empty", "flat", "flat", "grid", "shifted"])
            if form == "shifted":
                return f"array_fill({make()}, array[2], array[-1])::{element}[]"
            rows = [f"array[{make()}, {make()}]::{element}[]" for _ in range(2)]
            return {"empty": f"'{{}}'::{element}[]", "flat": rows[0], "grid": f"array[{', '.join(rows)}]"}[form]

        return f"{element}[]", value


def camel(value):
    if isinstance(value, dict):
        return {key.replace("field_", "field"): camel(inner) for key, inner in value.items()}
    return [camel(inner) for inner in value] if isinstance(value, list) else value


@pytest.fixture(scope="module")
def typed(cluster):
    with new_database(cluster) as db:
        db.run(SETUP)
        db.run(
            "set timezone = 'UTC'; set datestyle = iso; set intervalstyle = postgres; set bytea_output = hex; "
            "set extra_float_digits = 1"
        )
        yield db


@pytest.mark.parametrize("seed", range(6))
def test_nested_values_are_those_of_to_json_and_can_be_sent_back(typed, seed, tmp_path):
    generator = Generator(typed, seed)
    cases = []
    for _ in range(60):
        (kind, make), name = generator.type(3), generator.name()
        query = f"select 1 as n, {make()} as v"
        typed.define(f"{name}()", f"table (n int, v {kind})", query, "HTTP\n@mcp Out.\n@nested")
        typed.run(f"create type {name}_box as (v {kind})")
        typed.define(f"{name}_echo(boxes {name}_box[])", f"{name}_box[]", "select boxes", "HTTP POST\n@mcp Echo.")
        (tmp_path / f"{name}_file.sql").write_text(f"-- HTTP GET\n-- @nested\n{query}")
        cases.append((name, query, typed.run(f"select to_json(v)::text from ({query}) s") or "null"))

    with serving(typed, {"sqlfiles.path": tmp_path}) as server:
        tools = server.tools()
        for name, query, oracle in cases:
            wanted, path = camel(parse(oracle)), "/api/" + name.replace("_", "-")
            result = server.call(name)
            assert (
                result["structuredContent"] == parse(result["content"][0]["text"]) == {"items": [{"n": 1, "v": wanted}]}
            ), query
            assert server.get(path).json == server.get(path + "-file").json == [{"n": 1, "v": wanted}], query
            jsonschema.validate(json.loads(result["content"][0]["text"]), tools[name]["outputSchema"])

            # JSON cannot tell a further dimension from an element that is an array itself.
            if any(part in query for part in ("array[array[", "]::json", "])::g")):
                continue
            sent = '{"boxes":[{"v":%s}]}' % oracle.replace('"field_', '"field')
            assert (
                server.post(path + "-echo", sent).json == server.value(name + "_echo", sent) == [{"v": wanted}]
            ), query


def test_every_scalar_value_is_that_of_to_json(typed):
    rows = {
        f"scalar{i}": (name, " union all ".join(f"select {literal(value)}::{name} v" for value in values))
        for i, (name, values) in enumerate(SCALARS.items())
    }
    for function, (name, query) in rows.items():
        typed.define(f"{function}()", f"setof {name}", query)
    with serving(typed) as server:
        for function, (name, query) in rows.items():
            wanted = parse(typed.run(f"select json_agg(v)::text from ({query}) s"))
            assert server.call(function)["structuredContent"] == {"items": wanted}, name


def test_big_numbers_keep_every_digit_and_can_be_strings(db, serve):
    db.define(
        "echo(inout big bigint, inout exact numeric, inout list bigint[], inout doc jsonb, inout small int)",
        "record",
        "select $1, $2, $3, $4, $5",
        "HTTP POST\n@mcp Echo.",
    )
    big, exact = 9007199254740993, Decimal("12345678901234567890.12")
    as_numbers = f'{{"big":{big},"exact":{exact},"list":[{big}],"doc":{{"n":{exact}}},"small":1}}'
    as_strings = f'{{"big":"{big}","exact":"{exact}","list":["{big}"],"doc":{{"n":{exact}}},"small":1}}'
    for server, wanted in (serve(), as_numbers), (serve({"json.big_numbers_as_strings": "on"}), as_strings):
        for sent in as_numbers, as_strings:
            result = server.call("echo", sent)
            assert server.post("/api/echo", sent).json == result["structuredContent"] == parse(wanted)
            jsonschema.validate(json.loads(result["content"][0]["text"]), server.tools()["echo"]["outputSchema"])


def test_defaults_are_computed_and_null_is_not_omission(db, serve):
    db.define(
        "due(d date default current_date, tag text default 'x')",
        "json",
        "select json_build_array(d = current_date, tag)",
    )
    db.define(
        "mixed(int, b int default 2, c int default 3, variadic rest int[] default '{4}')",
        "text",
        "select concat($1, b, c, rest)",
    )
    db.run(
        """create procedure outs(a int, out int, out named text) language sql as $$ select a, 'n' $$;
        comment on procedure outs is '@mcp Outs.'"""
    )
    server = serve()
    assert "required" not in server.tools()["due"]["inputSchema"]
    assert (server.value("due"), server.value("due", {"tag": None})) == ([True, "x"], [True, None])
    assert server.get("/api/mixed?$1=1&c=9").text == "129{4}"
    assert server.get("/api/mixed?$1=1&rest=7&rest=8").text == "123{7,8}"
    assert server.call("outs", {"a": 5})["structuredContent"] == {"column1": 5, "named": "n"}


def test_awkward_shapes(db, serve):
    db.run("create type one as (v int); create type short as (code varchar(2), at timestamp)")
    db.define("single()", "one", "select row(7)::one")
    db.define("clash()", "table (a one, b one)", "select row(1)::one, row(2)::one")
    db.define("vector()", "int2vector", "select '1 2'::int2vector")
    db.define("takes(s short)", "text", "select s::text", "HTTP POST")
    server = serve()
    assert server.get("/api/single").json == server.call("single")["structuredContent"] == {"v": 7}
    assert server.get("/api/clash").json == [{"a": {"v": 1}, "b": {"v": 2}}]
    assert server.get("/api/vector").json == [1, 2]
    assert server.post("/api/takes", {"sAt": "2024-01-01T00:30:00+01:00"}).text == '(,"2023-12-31 23:30:00")'
    assert "sCode" in server.post("/api/takes", {"sCode": "too long"}).json["title"]


def test_raw_output_is_csv_in_which_text_stays_text(db, serve):
    texts = ["=1+1", "+1", "-1", "@x", "\t=1", " =1", 'a,"b"\r\nc', "plain"]
    db.define(
        "export(texts text[])",
        "table (t text, n numeric, a int[])",
        "select unnest(texts), -1.5, array[1, 2]",
        "HTTP POST\n@raw\n@separator ,\n@columns",
    )
    rows = list(csv.reader(io.StringIO(serve().post("/api/export", {"texts": texts}).text, newline="")))
    assert rows == [["t", "n", "a"]] + [
        [text, "-1.5", "{1,2}"] for text in ["'" + each for each in texts[:6]] + texts[6:]
    ]


def test_a_domain_over_hstore_takes_an_object(db, serve):
    db.run("create extension hstore; create domain tags as hstore")
    db.define("pick(v tags)", "text", "select v -> 'a'", "HTTP POST")
    assert serve().post("/api/pick", {"v": {"a": "b"}}).text == "b"
