"""List a host's sessions, once or after each change: python list_sessions.py URL [--watch]"""

import sys

from ahp_client.sync import AhpClient


def main(url: str, watch: bool) -> None:
    with AhpClient(url) as client, client.watch_sessions() as sessions:
        for summaries in sessions.changes():
            for session in summaries:
                print(session.resource, session.provider, session.title, sep="\t")
            if not watch:
                return
            print(flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--watch"]):
        sys.exit(__doc__)
    main(sys.argv[1], watch=len(sys.argv) == 3)
