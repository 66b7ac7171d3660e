"""The client against the sessions install of VS Code's host. `test_vscode_host.py` runs this."""

from dataclasses import replace

import pytest

import ahp_types as ahp
from ahp_client import ActionRejectedError
from tests.client.inside_vscode_core import strict_client
from tests.client.programs import EXAMPLES, run_python
from tests.client.scripts import start_turn


async def test_a_shell_turn(vscode_url, tmp_path):
    # This host lists a session's scheme as its provider. The example uses `ahp-session:`.
    uri, folder = "copilotcli:/6f1c2f4e-0000-4000-8000-000000000001", tmp_path.as_uri()
    async with strict_client(vscode_url) as client:
        await client.create_session(
            channel=uri, provider="copilotcli", working_directories=[folder]
        )
        session = await client.subscribe(uri, ahp.SessionState)
        await session.dispatch(ahp.SessionTitleChangedAction(title="shell"))
        chat = await client.subscribe(session.state.default_chat, ahp.ChatState)
        await chat.dispatch(start_turn("!echo $((6*7))x"))
        [turn] = (await chat.wait_for(lambda state: state.turns)).turns
        assert turn.state == ahp.TurnState.COMPLETE
        assert "42x" in ahp.dumps(turn.response_parts)
        with pytest.raises(ActionRejectedError, match="Unsupported"):
            await chat.dispatch(ahp.ChatWorkingDirectorySetAction(directory=folder + "/other"))
        async with strict_client(vscode_url) as witness:
            fresh = await witness.subscribe(chat.channel, ahp.ChatState)
            # This host changes a chat's time without sending an action.
            assert replace(fresh.state, modified_at=chat.state.modified_at) == chat.state
        assert "\tcopilotcli\tshell" in await run_python(EXAMPLES / "list_sessions.py", vscode_url)
    assert "[complete]" in await run_python(EXAMPLES / "chat_turn.py", vscode_url, "!echo hello")
