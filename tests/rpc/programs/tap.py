"""`tap.py LOG COMMAND...` runs a server and records each frame, for `validate --log`."""

import json
import subprocess
import sys
import threading

lock = threading.Lock()


def relay(source, sink, direction, log):
    while raw := source.readline():
        body = raw
        if raw.lower().startswith(b"content-"):
            while not raw.endswith(b"\r\n\r\n"):
                raw += source.readline()
            headers = dict(line.lower().split(b":", 1) for line in raw.splitlines() if line)
            body = source.read(int(headers[b"content-length"]))
            raw += body
        with lock:
            print(json.dumps({"dir": direction, "frame": json.loads(body)}), file=log, flush=True)
        sink.write(raw)
        sink.flush()
    sink.close()


with open(sys.argv[1], "w") as log:
    server = subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    # Not `sys.stdin`, which the interpreter locks on its way out.
    with_input = (open(0, "rb", closefd=False), server.stdin, "to server", log)  # noqa: SIM115
    threading.Thread(target=relay, args=with_input, daemon=True).start()
    relay(server.stdout, sys.stdout.buffer, "to client", log)
    sys.exit(server.wait())
