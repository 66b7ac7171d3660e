"""The canvas of AHP 1.0, whose one action carries its whole state."""

from ahp_types import CanvasStateChangedAction, ChatCanvasState

from ._handlers import Handlers
from ._models import same

handlers = Handlers(ChatCanvasState)


@handlers.add
def set_state(state: ChatCanvasState, action: CanvasStateChangedAction) -> ChatCanvasState:
    return state if same(state, action.canvas) else action.canvas
