"""A throw-away kube-apiserver and etcd on loopback. Needs etcd and openssl on PATH."""

import json
import os
import socket
import ssl
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPSConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Json = dict[str, Any]
LOOPBACK = "127.0.0.1"
LIMIT_S = 300


class Server:
    def __init__(self, port: int, token: str, certificate: Path) -> None:
        tls = ssl.create_default_context(cafile=certificate)
        self.link = HTTPSConnection(LOOPBACK, port, context=tls, timeout=LIMIT_S)
        self.token = token

    def call(self, method: str, path: str, body: Json | None = None) -> tuple[int, str]:
        """The status and the text. A PATCH is a server-side apply."""
        media = "application/apply-patch+yaml" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": media}
        try:
            self.link.request(method, path, json.dumps(body).encode() if body else None, headers)
            reply = self.link.getresponse()
            return reply.status, reply.read().decode()
        except OSError:
            self.link.close()
            raise

    def get(self, path: str) -> Json:
        document: Json = json.loads(self.call("GET", path)[1])
        return document


@contextmanager
def api_server(program: str, more_flags: str) -> Iterator[Server]:
    with ExitStack() as stack:
        folder, token = stack.enter_context(TemporaryDirectory()), os.urandom(16).hex()
        with ExitStack() as probes:
            free = [probes.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(3)]
        etcd, peers = f"http://{LOOPBACK}:{free[0]}", f"http://{LOOPBACK}:{free[1]}"
        Path(folder, "tokens").write_text(f"{token},tester,tester,system:masters\n")
        openssl = f"""openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert
            -subj /CN=api -addext subjectAltName=IP:{LOOPBACK}"""
        subprocess.run(openssl.split(), cwd=folder, capture_output=True, check=True)
        etcd_flags = f"""--data-dir etcd --listen-client-urls {etcd} --advertise-client-urls {etcd}
            --listen-peer-urls {peers} --initial-advertise-peer-urls {peers} --initial-cluster default={peers}"""
        flags = f"""--etcd-servers {etcd} --bind-address {LOOPBACK} --advertise-address {LOOPBACK}
            --secure-port {free[2]} --endpoint-reconciler-type none --tls-cert-file cert --tls-private-key-file key
            --token-auth-file tokens --service-account-key-file key --service-account-signing-key-file key
            --service-account-issuer api --service-cluster-ip-range 10.96.0.0/16 {more_flags}"""
        found = os.path.abspath(program) if os.sep in program else program
        for command in (["etcd", *etcd_flags.split()], [found, *flags.split()]):
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
        server, deadline = Server(free[2], token, Path(folder, "cert")), time.monotonic() + LIMIT_S
        while True:
            with suppress(OSError):
                if server.call("GET", "/readyz")[0] == 200:
                    break
            if time.monotonic() > deadline or process.poll() is not None:
                sys.exit(f"{program} did not start")
            time.sleep(0.5)
        yield server
