"""What a stat block comes down to, whether it came as a sheet's row, JSON, a note or pasted text.

A reader fills a `StatBlock`, and a game's `derive` makes an `Actor` of it. A number is never guessed. The reader puts
whatever it could not read in `doubts`, `listed` or `unread`, and `StatBlock.fall_back` gives a skill its ability or its
base chance only if none of those speaks of it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, Literal

from msgspec import Struct

from guiser.errors import Refusal
from guiser.rules import System, Term
from guiser.rules.sides import PASSIVE
from guiser.statblocks import phrases, skill_lists
from guiser.statblocks.nodes import Node
from guiser.text import quote, slug

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
LONG_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
HIGHEST_SCORE = 99
FAR_BELOW = 15  # nobody's skill is further than this below the typical


class Actor(Struct):
    """Each stat as the terms that add up to it, and what was seen but left out."""

    stats: dict[str, Sequence[Term]]
    ignored: list[str] = []
    traits: dict[str, bool] = {}  # tags that they have, or that an earlier import may have left and they now lack


class Format(Struct, frozen=True):
    """One tool's JSON."""

    title: str
    recognises: Callable[[Node], object]
    read: Callable[[Node], Actor]
    name_at: str = "name"
    id_at: str = "_id"  # which outlasts a rename in that tool
    loose: bool = False  # it would take other games' files too, so it is tried last, and only in its own campaigns
    # Fills an entry in from the one that it copies, given those read so far by folded name.
    complete: Callable[[Node, Mapping[str, Sequence[Node]]], Node] | None = None
    templates_at: str = ""  # a file's list of what is no creature, but may be copied too


class Unknown(Exception):
    """A value that only the file's own tool can work out. The message is a phrase that says why."""


class StatBlock(Struct):
    """Skills go by their slugs, and abilities by their first three letters."""

    scores: dict[str, int] = {}
    modifiers: dict[str, int] = {}  # of abilities, where those are given in place of scores
    skills: dict[str, Sequence[Term]] = {}  # and any other number that is listed, such as spell-dc, will or level
    listed: dict[str, str] = {}  # each item of its list of skills, as it is written
    dashed: list[tuple[str, str]] = []  # each skill and number with a hyphen between, which may be a minus sign
    unread: dict[str, str] = {}  # by each key that no reader knows: the names in there, squashed, with spaces between
    lists_skills: bool = False  # it has a list of them, so one that is missing is untrained
    passives: dict[str, Sequence[Term]] = {}  # by skill
    racial: str = ""  # its racial modifiers, such as "+4 Perception", which a listed total already holds
    senses: str = ""
    traits: dict[str, str] = {}  # features and feats by name, with any text. A whole block's text has the name ""
    tags: dict[str, bool] = {}  # those that the file states outright
    doubts: dict[str, str] = {}  # what stood where a skill's or an ability's number should, as a phrase
    remarks: dict[str, str] = {}  # beside a skill's number, such as "+6 in snake form"
    ignored: list[str] = []  # whatever else bears on these rolls and is not applied

    def doubt(self, what: str, why: str) -> None:
        self.doubts.setdefault(what, why)

    @contextmanager
    def reading(self, stat: str) -> Iterator[None]:
        """A value that cannot be read costs this stat, and no other."""
        try:
            yield
        except Unknown as why:
            self.doubt(stat, str(why))
        except Refusal as fault:
            self.doubt(stat, f"cannot be read ({fault.problem.partition('. ')[0].rstrip('.')})")

    def doubt_unlisted(self, skills: Iterable[str], why: str) -> None:
        for skill in skills:
            if skill not in self.skills:
                self.doubt(skill, why)

    def doubt_other_abilities(self, why: str) -> None:
        for ability in ABILITIES:
            if not self.ability(ability):
                self.doubt(ability, why)

    def doubt_misspelt(self, listed: Iterable[str], wanted: Iterable[str]) -> None:
        """A slip of the pen, or of a scanner, would have a listed skill pass for one that is not."""
        stats = tuple(wanted)
        for name in listed:
            meant = skill_lists.misspelt(name, stats)
            if meant and meant not in self.skills:
                self.doubt(meant, f"may be the one listed as {quote(name)}")

    def add_score(self, ability: str, written: object, *, is_modifier: bool = False) -> None:
        """`14`, `14.0` and `14 (+2)` are scores, and `+2` is a modifier. Nothing, or a dash, sets nothing."""
        ability = ability[:3].lower()
        text = phrases.plain(written)
        if text in phrases.NOTHING:
            return
        if is_modifier and text[0].isdigit():  # with its plus sign left out
            text = f"+{text}"
        number = phrases.number(text)
        stated = phrases.number(number.remark) if number else None
        if not number or abs(number.value) > HIGHEST_SCORE:
            self.doubt(ability, f"is {quote(text)}")
        elif number.signed:
            self.modifiers[ability] = number.value
        elif stated and stated.signed and stated.value != score_modifier(ability, number.value).value:
            self.doubt(ability, f"is {quote(text)}, a score and a modifier that disagree")
        else:
            self.scores[ability] = number.value

    def add_skill(self, name: str, written: object) -> None:
        """A total as it is listed, such as `5`, `+5`, `45%` or `+4 (+6 in snake form)`."""
        self._add(self.skills, slug(name), written, slug(name))

    def add_total(self, stat: str, place: Node) -> None:
        """A total that must be at this place in a file."""
        with self.reading(stat):
            self.skills[stat] = [Term("listed", place.number())]

    def add_passive(self, skill: str, written: object) -> None:
        self._add(self.passives, slug(skill), written, PASSIVE + slug(skill))

    def add_skills(self, line: str) -> None:
        """Such as `Deception +5, Stealth +4 (+6 in snake form)`."""
        self.racial += "".join(line.partition("Racial Modifier")[1:])
        for name, written in skill_lists.items(line):
            self.add_listed(name, written)

    def add_listed(self, name: str, written: str) -> None:
        """One item of a list of skills."""
        key = slug(name)
        self.lists_skills = True
        self.listed[key] = f"{self.listed.get(key, '')[:1_000]} {name} {written}".strip()
        if not written:
            self.doubt(key, "is listed with no number")
        elif key.startswith(PASSIVE):
            self.add_passive(key.removeprefix(PASSIVE), skill_lists.after_dash(written) or written)
        elif number := skill_lists.after_dash(written):
            self.dashed.append((key, number))
        else:
            self.add_skill(key, written)

    def settle_dashes(self, lowest: int) -> None:
        """`Disguise-13` is 13 if no skill can be as low as -13."""
        dashed, self.dashed = self.dashed, []
        for skill, written in dashed:
            number = phrases.number(written)
            if number and (number.value == 0 or -number.value < lowest):
                self.add_skill(skill, written)
            else:
                self.dashed.append((skill, written))

    def add_passives(self, line: str) -> None:
        """Such as `Perception 17, Insight 15`, where all are known to be passive scores."""
        for name, written in skill_lists.items(line):
            self.add_passive(slug(name).removeprefix(PASSIVE), skill_lists.after_dash(written) or written)

    def add_senses(self, line: str) -> None:
        """Such as `truesight 30 ft., passive Perception 12`."""
        self.senses = f"{self.senses}, {line}" if self.senses else line
        for skill, written in phrases.passives(line):
            self.add_passive(skill, written)

    def _add(self, numbers: dict[str, Sequence[Term]], key: str, written: object, what: str) -> None:
        text = phrases.plain(written)
        if text in phrases.NOTHING:
            return
        number = phrases.number(text)
        if not number:
            self.doubt(what, f"is {quote(text)}")
            return
        first = numbers.setdefault(key, (Term("listed", number.value),))[0].value
        if first != number.value:
            self.doubt(what, f"is given as both {first} and {number.value}")
        elif number.remark:
            self.remarks[what] = number.remark

    def fill_in(self, other: "StatBlock") -> None:
        """Add whatever this block lacks from another account of the same creature, such as the text of its note."""
        doubts = {what: why for what, why in other.doubts.items() if what not in (*self.skills, *ABILITIES)}
        self.doubts = doubts | self.doubts
        self.scores = other.scores | self.scores
        self.modifiers = other.modifiers | self.modifiers
        self.skills = other.skills | self.skills
        self.dashed += other.dashed
        self.lists_skills |= other.lists_skills
        self.passives = other.passives | self.passives
        self.senses = f"{self.senses} {other.senses}".strip()
        self.traits = other.traits | self.traits
        self.remarks = other.remarks | self.remarks

    def ability(self, ability: str) -> Term | None:
        """Its modifier in a d20 game, if that is known."""
        if ability in self.doubts:
            return None
        if ability in self.scores:
            return score_modifier(ability, self.scores[ability])
        return Term(ability.upper(), self.modifiers[ability]) if ability in self.modifiers else None

    def actor(self, skills: Iterable[str], extras: Iterable[str] = ()) -> Actor:
        """An actor with those of these stats that are listed. Any doubt or remark about one goes in its `ignored`.

        `extras` are stats that are no skills, such as a level or a DC.
        """
        skills = list(skills)
        stats = [*skills, *extras]
        self.doubt_misspelt([*self.skills, *dict(self.dashed)], stats)
        for skill, written in self.dashed:
            self.doubt(skill, f"has a hyphen before {quote(written)} that may or may not be a minus sign")
        for skill in skills:
            self._doubt_unread(skill)
        actor = Actor({}, list(self.ignored), dict(self.tags))
        for stat in stats:
            if stat in self.doubts:
                actor.ignored.append(f"{stat}, which {self.doubts[stat]}, and is left unset")
            elif stat in self.skills:
                actor.stats[stat] = self.skills[stat]
                if stat in self.remarks:
                    actor.ignored.append(f"{quote(self.remarks[stat])}, beside {stat}")
        return actor

    def _doubt_unread(self, skill: str) -> None:
        """A skill that is given in some strange shape must not pass for one that is not given."""
        if skill in self.skills:
            return
        for item in (*self.listed.values(), self.racial):
            if skill_lists.mentions(item, skill):
                self.doubt(skill, f"is listed in {quote(item)}")
        if item := skill_lists.rated("\n".join([self.senses, *self.traits]), skill):
            self.doubt(skill, f"is given as {quote(item)} among its senses or traits")
        letters = skill.replace("-", "")
        for key, names in self.unread.items():
            is_named = letters in names and (len(letters) > 4 or letters in names.split())  # "spot" is in "despot"
            if is_named or skill_lists.is_short_for(names, letters):
                self.doubt(skill, f"is under {quote(key)}, in a form that Guiser does not know")

    def is_silent(self, skill: str) -> bool:
        """Whether the entry nowhere gives this skill as its own. Only then may it be derived."""
        self._doubt_unread(skill)
        return skill not in self.skills and skill not in self.doubts

    def fall_back(self, actor: Actor, skill: str, default: str | Term) -> None:
        """Give a skill on which the entry is silent its `default`: an ability, or a term such as a base chance.

        Only a list of skills shows that someone has no more than the base chance.
        """
        if skill in actor.stats or not self.is_silent(skill):
            return
        if isinstance(default, Term):
            actor.stats |= {skill: (default,)} if self.lists_skills else {}
        elif modifier := self.ability(default):
            actor.stats[skill] = (modifier,)
        elif default in self.doubts:
            actor.ignored.append(f"{skill}, which is left unset because {default.upper()} {self.doubts[default]}")

    def set_sense(self, actor: Actor, tag: str, is_there: bool) -> None:
        """Give the tag for a sense. If the block lists senses without it, take away one that an earlier import gave."""
        if is_there:
            actor.traits[tag] = True
        elif self.senses:
            actor.traits.setdefault(tag, False)

    def name_changes(self, actor: Actor, *skills: str) -> None:
        """Tell the GM of any bonus or penalty to these skills in its traits. A racial one is in the total already."""
        for text in self.traits.values():
            actor.ignored += [f"the words {quote(words)}" for words in phrases.changes_to(skills, text)]


class Layout(Struct, frozen=True, kw_only=True):
    """How one game's books print a stat block."""

    telltale: str  # a pattern that is found in this game's blocks, and in no other's
    marks: Mapping[str, str]  # a pattern for each thing that a block has once, so a second starts the next block
    read: Callable[[str], StatBlock]  # one block's text, below its name
    abilities: Literal["", "scores", "modifiers"] = ""  # how it gives the six of a d20 game
    tidy: Callable[[str], str] = str  # before anything is looked for


class Readers:
    """How one game reads files. The rules know nothing of this.

    A game gives any of the class methods `derive`, `layout` and `formats`. Or it names a module as its `readers`, with
    `derive`, `LAYOUT` and `FORMATS` in it, which is imported only now.
    """

    def __init__(self, game: type[System[Any]]) -> None:
        module = import_module(game.readers) if hasattr(game, "readers") else None
        self.info = game.info
        # The stats that show a record to be a character. A level or a DC does not, since a spell has those too.
        self.skills = [stat.name for stat in game.info.stats if not stat.extra]
        self._derive: Callable[[StatBlock], Actor] = getattr(game, "derive", getattr(module, "derive", self._listed))
        # How its books print a stat block, for reading one that is pasted.
        self.layout: Layout | None = game.layout() if hasattr(game, "layout") else getattr(module, "LAYOUT", None)
        # Other tools' JSON, YAML and XML.
        self.formats: Sequence[Format] = game.formats() if hasattr(game, "formats") else getattr(module, "FORMATS", ())

    def derive(self, block: StatBlock) -> Actor:
        """Its stats and tags from a stat block, whatever that came in."""
        if block.dashed:
            lows = (max(stat.low, stat.typical - FAR_BELOW) for stat in self.info.stats if not stat.extra)
            block.settle_dashes(min(lows, default=0))
        return self._derive(block)

    def _listed(self, block: StatBlock) -> Actor:
        return block.actor(self.skills, [stat.name for stat in self.info.stats if stat.extra])


def score_modifier(ability: str, score: int) -> Term:
    """The d20 games' modifier for an ability score."""
    return Term(f"{ability[:3].upper()} ({score})", (score - 10) // 2)
