"""What the GM says of a persona: what it keeps, whether it is invented or a mask, who wants it, and its name."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

from msgspec.structs import replace

from guiser.campaign.declarations import Arg, Order, command
from guiser.campaign.declarations.arguments import game
from guiser.campaign.disclosure import notices
from guiser.campaign.meeting.prep import refuse_unkept
from guiser.campaign.model.layers import Layer, innermost
from guiser.campaign.model.modifiers import refuse_one_in_a_label, with_mods, without_mods
from guiser.campaign.model.rulebooks import read_own_mods
from guiser.campaign.model.state import State
from guiser.campaign.reports import Done
from guiser.errors import Hint, Refusal, blame, with_argument
from guiser.rules import STRANGER
from guiser.text import Names, clean_name, each, fold, listed, quote


@command(
    "persona",
    "The cast",
    'persona "Wine merchant" --invented --keep "+10 guild papers"',
    "persona Nun --wanted-by gate",
    "persona Raven --mask",
    'persona Nun --rename "Sister Agnes"',
    in_chat=True,
    button="Edit a persona",
    known_as="cover, identity, alias, papers, wanted, mask, secret identity",
    manual="covers",
)
def persona(
    state: State,
    name: Annotated[str, Arg("A persona, worn yet or not.", suggests="personas")],
    *,
    keep: Annotated[
        Names, Arg("A modifier that comes back whenever it is put on.", "--keep", "M", "don", usual=True)
    ] = (),
    without: Annotated[Names, Arg("A modifier that it no longer keeps.", "--without", "M", "don")] = (),
    invented: Annotated[bool, Arg("It copies nobody, even if someone in the cast has its name.", "--invented")] = False,
    not_invented: Annotated[bool, Arg("It is no longer said to be invented.", "--not-invented")] = False,
    mask: Annotated[
        bool,
        Arg("Everyone can see that it is a mask, so nobody checks it.", "--mask", usual=True, label="It is a mask"),
    ] = False,
    not_mask: Annotated[bool, Arg("It passes for a face again.", "--not-mask", label="Not a mask")] = False,
    wanted_by: Annotated[
        Names, Arg("A character or a group who wants it.", "--wanted-by", "WHO", "cast", usual=True)
    ] = (),
    not_wanted_by: Annotated[Names, Arg("One who no longer does.", "--not-wanted-by", "WHO", "cast")] = (),
    rename: Annotated[str | None, Arg("Its new name. Its wearers' players are told.", "--rename", "NEW")] = None,
    system: Annotated[str | None, game("The game that the modifiers belong to.")] = None,
) -> "Persona":
    """Keep a persona in the wardrobe, with its papers and who wants it.

    An invented persona is nobody's double, and knowing its name is no help to an observer. It becomes established with
    those whom it has fooled on several wearings. Meeting a mask checks nothing, and its roll is kept for when someone
    tries to place its wearer.
    """
    if fold(name) == STRANGER:
        raise Refusal("Each unnamed disguise is a new stranger. Name a persona.", "name")
    if invented and not_invented:
        raise Refusal("A persona is invented or it is not. Choose one.", "not_invented")
    if mask and not_mask:
        raise Refusal("A persona is a mask or it is not. Choose one.", "not_mask")
    with blame("keep"):
        refuse_one_in_a_label(state, each(keep))
    notes = tuple(state.find.near_miss(name))
    with blame("name"):
        face = state.find.face(name)
    return Persona(
        persona=face.persona,
        called=face.called,
        system=state.books.get(system).info.id,
        mods=tuple(each(keep)),
        without=tuple(each(without)),
        invented=invented if invented or not_invented else None,
        mask=mask if mask or not_mask else None,
        wanted_by=state.find.any_of(wanted_by, "wanted_by"),
        not_wanted_by=state.find.any_of(not_wanted_by, "not_wanted_by"),
        name=None if rename is None else _read_new_name(state, face.persona, rename),
        notes=notes,
    )


@blame("rename")
def _read_new_name(state: State, persona: int, typed: str) -> str:
    name = clean_name(typed, "persona")
    if fold(name) == STRANGER:
        raise Refusal("That is what an unnamed disguise is called. Use another name.")
    if state.find.persona(name) not in (None, persona):
        raise Refusal(f"{quote(name)} is already a persona with a history of its own. Use another name.")
    return name


class Persona(Order[Done], frozen=True, kw_only=True):
    persona: int
    called: str | None = None  # as it was typed
    system: str | None = None
    mods: tuple[str, ...] = ()  # to keep
    without: tuple[str, ...] = ()
    invented: bool | None = None
    mask: bool | None = None
    wanted_by: tuple[int, ...] = ()
    not_wanted_by: tuple[int, ...] = ()
    name: str | None = None

    reseats: ClassVar = True

    def editable(self) -> dict[str, Any]:
        return {"mods": self.mods} if self.mods else {}

    def apply(self, state: State) -> Done:
        state.personas.spell(self.persona, self.called)
        name = state.personas.name(self.persona)
        state.personas.enlist(self.persona, state.entry)
        said = [
            *self._invent(state, name),
            *self._mask(state),
            *self._keep(state),
            *self._want(state),
            *self._rename(state),
        ]
        return Done(summary=f"{quote(name)} {'; it '.join(said) or 'is in the wardrobe'}.")

    def _invent(self, state: State, name: str) -> Iterator[str]:
        if self.invented is None:
            return
        if name != state.names.of(self.persona):  # it keeps the name that it had from the character
            state.names.rename(self.persona, name)
        state.personas.put_cover(self.persona, replace(state.personas.cover(self.persona), invented=self.invented))
        copied = state.personas.copied(self.persona)
        if self.invented:
            yield "is invented, and copies nobody"
        elif copied and state.wardrobe.announced(self.persona) not in (None, state.names.of(copied)):
            raise Refusal(f"{quote(name)} has a name of its own now, and cannot copy {state.names.of(copied)} again.")
        else:
            yield f"copies {state.names.of(copied)}" if copied else "is not said to be invented"

    def _mask(self, state: State) -> Iterator[str]:
        if self.mask is None:
            return
        state.personas.put_cover(self.persona, replace(state.personas.cover(self.persona), mask=self.mask))
        yield "is an open mask, which nobody checks" if self.mask else "is no mask, and is checked as any face is"

    def _keep(self, state: State) -> Iterator[str]:
        if not (self.mods or self.without):
            return
        game = state.books.get(self.system)
        kept = state.wardrobe.kept(self.persona, game.info.id)
        refuse_unkept(kept, self.without)
        with blame("keep"):
            kept = with_mods(without_mods(kept, self.without), self.mods)
            if self.mods:
                read_own_mods(kept, "don", game)
        state.wardrobe.keep(self.persona, game.info.id, kept)
        yield f"keeps {listed(kept, most=10) or 'nothing'}"

    def _want(self, state: State) -> Iterator[str]:
        for who in self.wanted_by:
            if not state.cast.is_group(who):
                state.cast.one(who)
            state.wardrobe.want(who, self.persona, wanted=True)
        for who in self.not_wanted_by:
            if not state.wardrobe.wants(who, self.persona):
                wanting = listed(map(state.names.of, state.wardrobe.wanted().get(self.persona, ())))
                message = f"{state.names.of(who)} is not named as wanting it. It is wanted by {wanting or 'nobody'}."
                raise Refusal(message, "not_wanted_by")
            state.wardrobe.want(who, self.persona, wanted=False)
        if self.wanted_by:
            yield f"is wanted by {listed(map(state.names.of, self.wanted_by))}"
        if self.not_wanted_by:
            yield f"is no longer wanted by {listed(map(state.names.of, self.not_wanted_by))}"

    def _rename(self, state: State) -> Iterator[str]:
        if self.name is None:
            return
        copied = state.personas.copied(self.persona)
        if copied and state.names.of(copied) != self.name:
            name = state.names.of(copied)
            raise Refusal(
                f"This persona copies {name}, and takes their name. Rename them, or say that it is invented.",
                "rename",
                [with_argument("invented", True), Hint("rename", {"name": name, "new_name": self.name})],
            )
        state.names.rename(self.persona, self.name)
        state.wardrobe.announce(self.persona, self.name)
        for wearer in state.cast.among(state.personas.wearers(self.persona)):
            self._relabel(state, wearer, self.name)
        yield f"is now called {quote(self.name)}"

    def _relabel(self, state: State, wearer: int, name: str) -> None:
        def relabelled(layer: Layer) -> Layer:
            veil = layer.veil and relabelled(layer.veil)
            return replace(layer, veil=veil, called=name if layer.persona == self.persona else layer.called)

        layers = state.layers.peek(wearer)
        formerly = next((layer.called for layer in layers if layer.persona == self.persona), name)
        if formerly == name:
            return
        for layer in innermost(layers):
            if relabelled(layer) != layer:
                state.layers.change(wearer, layer, relabelled(layer))
        notices.persona_renamed(state, wearer, formerly, name)
