"""JSON Web Tokens, for the benchmark and the tests."""

import base64
import hmac
import json
import time
from collections.abc import Callable, Mapping


def base64url(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


def sign(header: Mapping[str, object], claims: Mapping[str, object], signer: Callable[[bytes], bytes]) -> str:
    """The token expires in an hour. A claim that is None is left out."""
    expiry: dict[str, object] = {"exp": int(time.time()) + 3600}
    payload = {name: value for name, value in (expiry | dict(claims)).items() if value is not None}
    signed = ".".join(base64url(json.dumps(part).encode()) for part in (header, payload))
    return f"{signed}.{base64url(signer(signed.encode()))}"


def hs256(secret: str, claims: Mapping[str, object]) -> str:
    return sign({"alg": "HS256", "typ": "JWT"}, claims, lambda text: hmac.digest(secret.encode(), text, "sha256"))
