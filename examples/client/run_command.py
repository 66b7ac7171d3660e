"""Run a command in a terminal on the host: python run_command.py URL COMMAND"""

import sys
import uuid

import ahp_types as ahp
from ahp_client.sync import AhpClient


def main(url: str, command: str) -> int:
    uri = f"ahp-terminal:/{uuid.uuid4()}"
    with AhpClient(url) as client:
        claim = ahp.TerminalClientClaim(client_id=client.client_id)
        client.create_terminal(channel=uri, claim=claim)
        try:
            with client.subscribe(uri, ahp.TerminalState) as terminal:
                # Leaving the shell marks the end, also where the host cannot detect commands.
                terminal.dispatch(ahp.TerminalInputAction(data=f"{command}; exit\r"))
                for update in terminal:
                    if isinstance(update.action, ahp.TerminalDataAction):
                        print(update.action.data, end="", flush=True)
                    if isinstance(update.state.lifecycle, ahp.TerminalExitedLifecycleState):
                        return update.state.lifecycle.exit_code or 0
        finally:
            client.dispose_terminal(channel=uri)
    return 1


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], sys.argv[2]))
