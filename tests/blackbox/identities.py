"""Credentials, roles and an OAuth issuer for the tests of signing in."""

import base64
import contextlib
import datetime
import hashlib
import http.server
import ipaddress
import json
import threading
import urllib.parse

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, padding, rsa, utils

from harness import SECRET
from tokens import base64url, hs256, sign


def basic(user, password="pw"):
    return {"Authorization": "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()}


def bearer(token=None, **claims):
    return {"Authorization": "Bearer " + (token or hs256(SECRET, claims))}


def make_login(db, name, options=""):
    """Roles belong to the whole cluster, so each has its database's name in front."""
    role = f"{db.name}_{name}"
    db.admin(f"create role {role} login password 'pw' {options}")
    return role


def number(value, size=None):
    return value.to_bytes(size or (value.bit_length() + 7) // 8, "big")


class SigningKey:
    def __init__(self, algorithm, kid="one"):
        self.algorithm, self.kid = algorithm, kid
        self.private = {
            "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
            "EdDSA": ed25519.Ed25519PrivateKey.generate,
        }.get(algorithm, lambda: rsa.generate_private_key(65537, 2048))()
        self.public = self.private.public_key()
        self.pem = self.public.public_bytes(serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)

    def jwk(self):
        if self.algorithm == "EdDSA":
            raw = self.public.public_bytes(serialization.Encoding.Raw, serialization.PublicFormat.Raw)
            return {"kid": self.kid, "kty": "OKP", "crv": "Ed25519", "x": base64url(raw)}
        parts = self.public.public_numbers()
        if self.algorithm == "ES256":
            return {
                "kid": self.kid,
                "kty": "EC",
                "crv": "P-256",
                "x": base64url(number(parts.x, 32)),
                "y": base64url(number(parts.y, 32)),
            }
        return {"kid": self.kid, "kty": "RSA", "n": base64url(number(parts.n)), "e": base64url(number(parts.e))}

    def signature(self, text):
        if self.algorithm == "EdDSA":
            return self.private.sign(text)
        if self.algorithm == "ES256":
            pair = utils.decode_dss_signature(self.private.sign(text, ec.ECDSA(hashes.SHA256())))
            return b"".join(number(half, 32) for half in pair)
        pss = padding.PSS(padding.MGF1(hashes.SHA256()), 32)
        return self.private.sign(text, pss if self.algorithm == "PS256" else padding.PKCS1v15(), hashes.SHA256())

    def token(self, **claims):
        return sign({"alg": self.algorithm, "kid": self.kid}, claims, self.signature)


def write_certificate(folder, name, common_name="localhost"):
    """A self-signed certificate for 127.0.0.1. Returns its file and its key's."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.utcnow()
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common_name)])
    certificate = (
        x509.CertificateBuilder(
            subject,
            subject,
            key.public_key(),
            x509.random_serial_number(),
            now - datetime.timedelta(1),
            now + datetime.timedelta(1),
        )
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False)
        .sign(key, hashes.SHA256())
    )
    files = folder / f"{name}.crt", folder / f"{name}.key"
    files[0].write_bytes(certificate.public_bytes(serialization.Encoding.PEM))
    files[1].write_bytes(
        key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    files[1].chmod(0o600)
    return files


class IssuerHandler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, document, status=200, **headers):
        self.send_response(status)
        body = json.dumps(document).encode()
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        issuer, (path, _, query) = self.server, self.path.partition("?")
        if path == "/.well-known/oauth-authorization-server":
            endpoints = {
                "authorization_endpoint": "/authorize",
                "token_endpoint": "/token",
                "jwks_uri": "/keys",
                "registration_endpoint": "/register",
                "issuer": "",
            }
            self.answer(
                {name: issuer.url + own for name, own in endpoints.items()}
                | {"response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]}
            )
        elif path == "/keys":
            issuer.fetches += 1
            issuer.answering.wait(20)
            self.answer({"keys": [key.jwk() for key in issuer.keys]})
        elif path == "/authorize":
            issuer.asked = dict(urllib.parse.parse_qsl(query))
            self.answer({}, 302, Location=issuer.asked["redirect_uri"] + "?code=approved")
        else:
            self.answer({}, 404)

    def do_POST(self):
        issuer, body = self.server, self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/register":
            return self.answer(json.loads(body) | {"client_id": "client"}, 201)
        form = dict(urllib.parse.parse_qsl(body))
        assert base64url(hashlib.sha256(form["code_verifier"].encode()).digest()) == issuer.asked["code_challenge"]
        token = issuer.keys[0].token(iss=issuer.url, aud=form["resource"], scope=issuer.asked["scope"], sub="user-7")
        self.answer({"access_token": token, "token_type": "Bearer"})


@contextlib.contextmanager
def running_issuer(tls=None):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), IssuerHandler) as issuer:
        if tls:
            issuer.socket = tls.wrap_socket(issuer.socket, server_side=True)
        issuer.url = f"{'https' if tls else 'http'}://127.0.0.1:{issuer.server_port}"
        issuer.keys, issuer.fetches = [SigningKey("RS256")], 0
        issuer.answering = threading.Event()
        issuer.answering.set()
        threading.Thread(target=issuer.serve_forever, args=(0.02,)).start()
        try:
            yield issuer
        finally:
            issuer.shutdown()
