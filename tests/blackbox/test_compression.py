"""Responses for clients that send Accept-Encoding."""

import zlib

import pytest
import zstandard

from streams import Events

DECODERS = {"gzip": lambda: zlib.decompressobj(31), "zstd": lambda: zstandard.ZstdDecompressor().decompressobj()}


@pytest.fixture
def server(db, serve):
    db.define("rows(n int)", "setof text", "select md5(g::text) from generate_series(1, n) g")
    db.define("secret()", "text", "select repeat('x', 5000)", "HTTP\nCache-Control: no-store")
    db.define(
        "drip()",
        "setof text",
        "select repeat('x', 10000) from generate_series(0, 9) n, pg_sleep(n / 5 * 60)",
        "HTTP\n@buffer_rows 1",
    )
    return serve()


@pytest.mark.parametrize("coding", DECODERS)
@pytest.mark.parametrize("rows", [100, 100000])
def test_whole_and_streamed_responses_decode_to_the_same(server, coding, rows):
    plain, packed = (server.get(f"/api/rows?n={rows}", {"Accept-Encoding": each}) for each in ("identity", coding))
    decoder = DECODERS[coding]()
    assert decoder.decompress(packed.body) == plain.body and decoder.eof and len(packed.body) < len(plain.body) * 0.7
    assert (packed.headers["Content-Encoding"], plain.headers["Vary"]) == (coding, "Accept-Encoding")
    tool = server.rpc("tools/call", {"name": "rows", "arguments": {"n": rows}}, headers={"Accept-Encoding": coding})
    assert plain.body in DECODERS[coding]().decompress(tool.body)


@pytest.mark.parametrize("coding", DECODERS)
def test_a_part_can_be_decoded_before_the_rest_exists(server, coding):
    with Events(server, "GET", "/api/drip", headers={"Accept-Encoding": coding}) as stream:
        assert DECODERS[coding]().decompress(stream.response.read1()).startswith(b'["xxx')


@pytest.mark.parametrize(
    "accepted, chosen",
    [("gzip, br, zstd", "zstd"), ("zstd;q=0.5, GZIP", "gzip"), ("*", "gzip"), ("gzip;q=0", None), ("br", None)],
)
def test_the_client_chooses(server, accepted, chosen):
    assert server.get("/api/rows?n=100", {"Accept-Encoding": accepted}).headers["Content-Encoding"] == chosen


def test_what_is_small_or_secret_is_left_alone(server):
    for path in "/api/rows?n=1", "/api/secret":
        assert "Content-Encoding" not in server.get(path, {"Accept-Encoding": "gzip"}).headers
