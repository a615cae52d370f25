"""An S3 server on loopback: moto, in a process of its own, which can log and delay its requests."""

import contextlib
import datetime
import json
import logging
import os
import subprocess
import sys
import threading
import time
import urllib.request
from collections.abc import Iterator
from typing import Any

KEY, SECRET, REGION = "dummy-key-id", "dummy-secret-value", "us-east-1"
# No client may look for credentials or a region anywhere else.
ENVIRONMENT = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": KEY,
    "AWS_SECRET_ACCESS_KEY": SECRET,
    "AWS_DEFAULT_REGION": REGION,
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}


class Client:
    def __init__(self, port: int) -> None:
        self.host = f"127.0.0.1:{port}"
        self.options = {
            "access_key_id": KEY,
            "secret_access_key": SECRET,
            "region": REGION,
            "endpoint": f"http://{self.host}",
            "allow_http": "true",
        }

    def filesystem(self) -> Any:
        import pyarrow.fs

        return pyarrow.fs.S3FileSystem(
            access_key=KEY,
            secret_key=SECRET,
            region=REGION,
            endpoint_override=self.host,
            scheme="http",
            allow_bucket_creation=True,
        )

    def uri(self, path: str) -> str:
        query = f"endpoint_override={self.host}&scheme=http&region={REGION}"
        return f"s3://{KEY}:{SECRET}@{path}?{query}"

    def control(self, read_delay: float = 0, other_delay: float = 0) -> Any:
        """Sets the seconds added to each request, and returns [kind, path, bytes] of those since
        the last call. The kind of a request for an object's bytes is "read"."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://{self.host}/_control/{read_delay}/{other_delay}") as answer:
            return json.load(answer)


@contextlib.contextmanager
def serve() -> Iterator[Client]:
    """The caller sets ENVIRONMENT. The server ends when its input does."""
    with subprocess.Popen(
        [sys.executable, "-P", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout
        client = Client(int(process.stdout.readline()))
        client.filesystem().create_dir("bucket")
        yield client


def main() -> None:
    import moto.s3.models
    from moto.server import create_backend_app
    from werkzeug.serving import make_server

    # Objects are as old as real data is, which a client may treat otherwise than what is brand new.
    clock = moto.s3.models.utcnow
    moto.s3.models.utcnow = lambda: clock() - datetime.timedelta(hours=1)
    store, delays = create_backend_app("s3"), [0.0, 0.0]
    log: list[object] = []

    def application(request: Any, respond: Any) -> list[bytes]:
        path = request["PATH_INFO"]
        if path.startswith("/_control/"):
            delays[:] = map(float, path.split("/")[2:])
            body, log[:] = json.dumps(log).encode(), []
            respond("200 OK", [])
            return [body]
        is_read = request["REQUEST_METHOD"] == "GET" and "list-type" not in request["QUERY_STRING"]
        time.sleep(delays[not is_read])
        body = b"".join(store(request, respond))
        log.append(["read" if is_read else request["REQUEST_METHOD"], path, len(body)])
        return [body]

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, application, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main()
