"""Real programs that stand beside Howdah in a deployment, on loopback."""

import contextlib
import os
import pwd
import socket
import subprocess
import tempfile
from pathlib import Path

from cluster import free_port
from server import eventually


@contextlib.contextmanager
def running(make_command, files):
    """`files` and the command get the folder and the port. Gives the port."""
    nobody = pwd.getpwnam("nobody")
    identity = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(prefix="howdah-") as name:
        folder, port = Path(name), free_port()
        for file, text in files(folder, port).items():
            (folder / file).write_text(text)
        if identity:
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)

        def listens():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        with subprocess.Popen(make_command(folder), cwd=folder, **identity) as process:
            try:
                eventually(listens, "it to listen")
                yield port
            finally:
                process.terminate()


def pgbouncer(db, size):
    def files(folder, port):
        return {
            "users": f'"{db.name}" "pool-password"\n',
            "bouncer.ini": f"[databases]\n{db.name} = host=127.0.0.1 port={db.cluster.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\npool_mode = transaction\n"
            f"default_pool_size = {size}\nserver_round_robin = 1\n"
            f"auth_type = scram-sha-256\nauth_file = {folder}/users\n",
        }

    return running(lambda folder: ["/usr/sbin/pgbouncer", "-q", folder / "bouncer.ini"], files)


def nginx(servers):
    """Deals requests out in turn, and says in X-Upstream where each went."""

    def files(folder, port):
        upstream = " ".join(f"server 127.0.0.1:{server.port};" for server in servers)
        paths = " ".join(
            f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        return {
            "nginx.conf": f"""daemon off; master_process off; pid {folder}/pid; events {{}}
            http {{ access_log off; {paths} upstream howdah {{ {upstream} }}
                server {{ listen 127.0.0.1:{port};
                  location / {{ proxy_pass http://howdah; proxy_http_version 1.1;
                    proxy_set_header Host $http_host;
                    proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
                    add_header X-Upstream $upstream_addr always; }} }} }}"""
        }

    return running(lambda folder: ["/usr/sbin/nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"], files)
