"""The results of calls, as the agent is given them."""

import ahp_types as ahp


def failed(name: str, code: str, message: str) -> ahp.ToolCallResult:
    return ahp.ToolCallResult(
        success=False,
        past_tense_message=f"{name} failed",
        content=[ahp.ToolResultTextContent(text=message)],
        error=ahp.ToolCallResultError(message=message, code=code),
    )
