"""An order is a command with ids for names. It is what the log and an offer keep, and what `amend` runs again."""

from collections.abc import Collection
from typing import Any, ClassVar, Generic, Self, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import replace

from guiser.campaign.model.cast import Introduction
from guiser.campaign.model.state import State
from guiser.campaign.reports import Report
from guiser.errors import Hint

R = TypeVar("R", bound=Report, covariant=True)


class Order(Struct, Generic[R], frozen=True, kw_only=True, omit_defaults=True, tag_field="order", tag=str.lower):
    """Orders are stored as they are, so changing a field of one is a change of file format."""

    notes: tuple[str, ...] = ()  # for the GM, about what was typed
    arrivals: tuple[Introduction, ...] = ()  # those whom its parser made up; they join the cast before `apply`
    preview: bool = False  # its report is wanted, and nothing is kept

    amendable: ClassVar[tuple[str, ...]] = ()  # the fields that `amend` may change
    replays: ClassVar[bool] = True  # False for one that acts on the log itself
    reseats: ClassVar[bool] = False  # it can change where things stand for a player who is sent no notice

    def apply(self, state: State) -> R:
        """Change the facts and report, or refuse.

        It may be run again long afterwards, in a past that has been amended. So it takes nothing on trust from the
        parser, finds nothing by name, and rolls only with `state.cup`.
        """
        raise NotImplementedError

    def spare_dice(self, report: Any) -> tuple[str, tuple[Hint, ...]]:
        """What to say when dice were typed and it rolled none of them. `report` is what `apply` gave."""
        return "Leave the dice out.", ()

    def run(self) -> object:
        """Orders in a row that give the same value are one entry, as typing on in one field is. The last one stands.

        So each must change the same facts, roll nothing and tell nobody.
        """
        return None

    def editable(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.amendable}

    def edited(self, changes: dict[str, Any]) -> Self:
        return replace(self, **changes)

    def made(self) -> "Order[Report]":
        """The roll that it made, if it is a player's press. Any other order is itself."""
        return self

    def as_of(self, state: State) -> "Rolling[Report] | None":
        """The roll that it comes to, if any. A repeat, a study, an offer and a plan's scene each stand for one."""
        return None

    def with_those_left(self, state: State) -> Self:
        """For one that has waited, as an offer does: without whoever has left since, or their modifiers."""
        return self

    def stand_ins(self, state: State) -> dict[int, int]:
        """Each who is away, with the impostor who takes their part in its roll."""
        roll = self.as_of(state) if state.impostors.away() else None
        return state.stand_ins(roll.involved(), roll.in_person()) if roll else {}

    def inherited(self, state: State) -> dict[str, tuple[str, ...]]:
        """The modifiers that it takes from a persona or an earlier meeting, by field. `amend` can leave them out."""
        return {}

    def leaving_out(self, inherited: tuple[str, ...]) -> Self:
        return self

    @classmethod
    def report_type(cls) -> Any:
        bases = (base for ancestor in cls.__mro__ for base in vars(ancestor).get("__orig_bases__", ()))
        return next(kind for base in bases for kind in get_args(base) if not isinstance(kind, TypeVar))


class Rolling(Order[R], frozen=True, kw_only=True):
    """One that can be offered to a player as a blind roll."""

    command: ClassVar[str]  # the method that makes it
    noun: ClassVar[str]

    def as_of(self, state: State) -> Self:
        return self

    def by(self) -> tuple[int, ...]:
        """The characters and groups who make it."""
        raise NotImplementedError

    def before(self) -> tuple[int, ...]:
        """Those that it is made in front of."""
        return ()

    def involved(self) -> tuple[int, ...]:
        return (*self.by(), *self.before())

    def in_person(self) -> Collection[int]:
        """A character among these is the real one, even if they are away."""
        return self.involved()

    def arguments(self, state: State) -> dict[str, Any]:
        """What the GM would type for it today."""
        return {"wearer": state.names.joined(self.by())}
