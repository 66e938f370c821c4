"""A player's view, built from their notices and from nothing else."""

from msgspec import Struct, json

from guiser.player.notice import Kind, Notice
from guiser.store.notices import Notices


class Wearing(Struct, frozen=True):
    character: str
    system: str
    persona: str
    impression: str | None
    noun: str  # what its game calls it


class Message(Struct, frozen=True):
    number: int
    kind: Kind
    text: str
    offer: int  # the blind roll that it is about, or 0


class Offer(Struct, frozen=True):
    number: int
    text: str


class View(Struct, frozen=True):
    player: str
    characters: list[str]
    wearing: list[Wearing]
    asked: dict[str, str]  # character to persona, until the GM answers
    offers: list[Offer]  # blind rolls that they may make
    notices: list[Message]


def view(notices: Notices, player: str) -> View:
    received = {number: json.decode(body, type=Notice) for number, body in notices.to(player)}
    for retracted in [notice.retracts for notice in received.values() if notice.retracts]:
        del received[retracted]
    characters: dict[str, dict[str, Notice]] = {}  # what each wears, by game
    asked: dict[str, str] = {}
    offers: dict[int, str] = {}
    for notice in received.values():
        name = notice.character
        if notice.answers or notice.kind in ("declined", "left"):
            asked.pop(name, None)
        match notice.kind:
            case "joined":
                characters[name] = {}
            case "left":
                characters.pop(name, None)
            case "renamed":
                characters[name] = characters.pop(notice.formerly, {})
                asked = {name if who == notice.formerly else who: persona for who, persona in asked.items()}
            case "donned":
                characters.setdefault(name, {})[notice.system] = notice
            case "doffed":
                characters.get(name, {}).pop(notice.system, None)
            case "asked":
                asked[name] = notice.persona
            case "offered":
                offers[notice.offer] = notice.text
            case "rolled" | "withdrawn":
                offers.pop(notice.offer, None)
    return View(
        player,
        list(characters),
        [
            Wearing(name, on.system, on.persona, on.impression, on.noun)
            for name, worn in characters.items()
            for on in worn.values()
        ],
        asked,
        [Offer(*offer) for offer in offers.items()],
        [Message(number, notice.kind, notice.text, notice.offer) for number, notice in received.items()],
    )
