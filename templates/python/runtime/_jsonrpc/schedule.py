"""When each message that came in may start to be handled. Like the state, it does no I/O."""

from collections import OrderedDict, deque
from typing import NamedTuple

from .state import Notification, Request


class Limits(NamedTuple):
    """The bounds of one connection. A size is the length of frames."""

    running_requests: int = 256
    """How many request handlers run at once."""
    waiting_requests: int = 65_536
    """How many more requests wait for their turn. Further ones are refused."""
    high_water: int = 2**20
    """With more than this queued to go out, senders wait. With more come in, reading waits."""
    backlog: int = 128 * 2**20
    """With more than this queued either way, the connection ends."""
    closing_seconds: float = 2
    """How long closing waits for queued work."""


class Schedule:
    """Notifications are handled one at a time. Requests run side by side.

    A request starts after the notifications that came before it, so that it sees their effects.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._arrivals = 0
        self._requests: OrderedDict[Request, int] = OrderedDict()
        # The first stays here until its handler has ended.
        self._notifications: deque[tuple[int, Notification]] = deque()
        self._is_notifying = False
        self._running = 0
        self.size = 0
        """The size of the messages that have not started."""

    @property
    def has_notifications(self) -> bool:
        return bool(self._notifications)

    @property
    def has_requests(self) -> bool:
        return bool(self._running or self._requests)

    @property
    def takes_requests(self) -> bool:
        most = self._limits.running_requests + self._limits.waiting_requests
        return self._running + len(self._requests) < most

    def add(self, work: Request | Notification) -> None:
        self._arrivals += 1
        self.size += work.size
        if isinstance(work, Request):
            self._requests[work] = self._arrivals
        else:
            self._notifications.append((self._arrivals, work))

    def discard(self, request: Request) -> None:
        if self._requests.pop(request, None) is not None:
            self.size -= request.size

    def discard_requests(self) -> None:
        for request in list(self._requests):
            self.discard(request)

    def start_next(self, *, requests_overtake: bool) -> Request | Notification | None:
        if self._requests and self._running < self._limits.running_requests:
            request, arrival = next(iter(self._requests.items()))
            if (
                requests_overtake
                or not self._notifications
                or arrival < self._notifications[0][0]
            ):
                self.discard(request)
                self._running += 1
                return request
        if self._notifications and not self._is_notifying:
            self._is_notifying = True
            notification = self._notifications[0][1]
            self.size -= notification.size
            return notification
        return None

    def finish_request(self) -> None:
        self._running -= 1

    def finish_notification(self) -> None:
        self._notifications.popleft()
        self._is_notifying = False
