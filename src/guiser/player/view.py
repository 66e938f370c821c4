"""A player's view, built from their notices and from nothing else."""

from msgspec import Struct, json, structs

from guiser.player.notice import Kind, Notice
from guiser.store.notices import Notices


class Wearing(Struct, frozen=True):
    character: str
    system: str
    persona: str
    impression: str | None


class Message(Struct, frozen=True):
    number: int
    kind: Kind
    text: str


class View(Struct, frozen=True):
    player: str
    wearing: list[Wearing]
    notices: list[Message]


def view(notices: Notices, player: str) -> View:
    received = {number: json.decode(body, type=Notice) for number, body in notices.to(player)}
    for retracted in [notice.retracts for notice in received.values() if notice.retracts]:
        del received[retracted]
    wearing: list[Wearing] = []
    for notice in received.values():
        if notice.kind in ("donned", "doffed"):
            wearing = [on for on in wearing if (on.character, on.system) != (notice.character, notice.system)]
        if notice.kind == "donned":
            wearing.append(Wearing(notice.character, notice.system, notice.persona, notice.impression))
        if notice.kind == "renamed":
            wearing = [
                structs.replace(on, character=notice.character) if on.character == notice.formerly else on
                for on in wearing
            ]
    return View(player, wearing, [Message(number, sent.kind, sent.text) for number, sent in received.items()])
