"""The kinds of canvas that providers offer to a chat."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

import ahp_types as ahp
from ahp_client.canvas._faults import Report
from ahp_client.canvas._identity import AnyIdentity, TypeKey, type_key_of
from ahp_client.canvas._interfaces import CanvasProvider
from ahp_client.canvas._limits import check_declaration
from ahp_client.errors import InvalidParamsError, NotFoundError

_PAGE_SIZE = 64


class Offer(NamedTuple):
    provider: CanvasProvider
    declaration: ahp.CanvasTypeDeclaration


class Offers:
    def __init__(self, providers: Iterable[CanvasProvider], report: Report) -> None:
        self.providers = list(providers)
        self._report = report

    def find(self, identity: AnyIdentity) -> Offer:
        if offer := self._to(identity.chat).get(type_key_of(identity)):
            return offer
        raise NotFoundError(
            f"that source offers no canvas type {identity.canvas_type!r} to {identity.chat}"
        )

    def page(self, params: ahp.ListCanvasTypesParams) -> ahp.ListCanvasTypesResult:
        if params.limit is not None and params.limit < 1:
            raise InvalidParamsError("limit must be at least 1")
        offers = self._to(params.channel)
        # A cursor names the next type, so it holds when providers come and go between pages.
        cursors = [_cursor(params.channel, key) for key in offers]
        if params.cursor is not None and params.cursor not in cursors:
            raise InvalidParamsError("unknown cursor")
        start = cursors.index(params.cursor) if params.cursor else 0
        end = start + min(params.limit or _PAGE_SIZE, _PAGE_SIZE)
        return ahp.ListCanvasTypesResult(
            types=[offer.declaration for offer in offers.values()][start:end],
            next_cursor=cursors[end] if end < len(cursors) else None,
        )

    def _to(self, chat: str) -> dict[TypeKey, Offer]:
        """A faulty provider or declaration is reported and left out, and costs the rest nothing."""
        offers: dict[TypeKey, Offer] = {}
        for provider in self.providers:
            try:
                for declaration in provider.types(chat):
                    self._add(offers, Offer(provider, declaration))
            except Exception as error:  # noqa: BLE001 (a provider may raise anything)
                self._report(error)
        return offers

    def _add(self, offers: dict[TypeKey, Offer], offer: Offer) -> None:
        try:
            check_declaration(offer.declaration)
        except ValueError as error:
            self._report(error)
            return
        key = type_key_of(offer.declaration)
        if offers.setdefault(key, offer) is not offer:
            self._report(ValueError(f"canvas type {key.canvas_type!r} is declared twice"))


def _cursor(chat: str, key: TypeKey) -> str:
    return hashlib.sha256(ahp.dumps([chat, *key]).encode()).hexdigest()[:32]
