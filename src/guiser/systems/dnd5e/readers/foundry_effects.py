"""A Foundry VTT actor's values, with the effects that are in force applied."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from math import ceil, floor
from typing import Any

from guiser import limits
from guiser.errors import Refusal
from guiser.rules import Term
from guiser.statblocks import Unknown, score_modifier
from guiser.statblocks.nodes import Node, foundry_data
from guiser.systems.dnd5e.readers import blocks
from guiser.text import quote

MODES = {1: "multiply", 2: "add", 3: "downgrade", 4: "upgrade", 5: "override"}  # by number, before Foundry 14


class FoundrySheet:
    def __init__(self, actor: Node) -> None:
        self.actor = actor
        self.data = foundry_data(actor)
        self.items = list(actor["items"].each())
        self.ignored: list[str] = []
        self._changes: dict[str, list[Node]] = {}
        self._scores: dict[str, Term] = {}
        for effect in _effects(actor):
            self._take(effect)

    def _take(self, effect: Node) -> None:
        name = quote((effect["name"] or effect["label"]).text())
        if any(effect[f"duration.{unit}"].value for unit in ("seconds", "rounds", "turns", "value")):
            self.ignored.append(f"the passing effect {name}")
            return
        if effect["statuses"].value:
            self.ignored.append(f"the condition {name}")
        for change in (effect["changes"] or effect["system.changes"]).each():
            key = re.sub(r"^(system|data)\.", "", change["key"].text())
            self._changes.setdefault(key, []).append(change)

    def changed(self, path: str) -> list[Node]:
        return sorted(self._changes.get(path, ()), key=_priority)

    def said(self, path: str) -> list[str]:
        """What the actor holds there, and then what each effect gives."""
        own = (self.actor if path.startswith("flags.") else self.data)[path]
        return [given.text().lower() for given in (own, *(change["value"] for change in self.changed(path))) if given]

    def flag(self, name: str) -> bool:
        return self.said(f"flags.dnd5e.{name}")[-1:] in (["true"], ["1"])

    def number(self, path: str, default: float | None = None) -> float:
        return self._apply(path, self.data[path].decimal(default))

    def bonus(self, path: str) -> int:
        return floor(self._apply(path, self._formula(self.data[path])))

    def ability(self, ability: str) -> Term:
        path = f"abilities.{ability}.value"
        if ability not in self._scores:
            # An effect on a score that names an ability could go round in a circle.
            if any("@" in change["value"].text() for change in self.changed(path)):
                raise Unknown(f"rests on {ability.upper()}, which an effect sets by a formula")
            self._scores[ability] = score_modifier(ability, int(self.number(path)))
        return self._scores[ability]

    def level(self) -> int:
        classes = [item for item in self.items if item["type"].value == "class"]
        levels = sum(foundry_data(item)["levels"].number() for item in classes)
        return levels or self.data["details.level"].number(0)

    def proficiency(self) -> int:
        if self.changed("attributes.prof") or self.actor["flags.dnd5e.isPolymorphed"].value:
            raise Refusal("Its proficiency is changed by an effect or a transformation. End that, and export again.")
        rating = 0 if self.actor["type"].value == "character" else self.data["details.cr"].fraction(0)
        return blocks.proficiency_at(max(self.level(), rating))

    def _look_up(self, reference: str) -> float:
        match reference.split("."):
            case ["abilities", ability, "mod"] if self.data[f"abilities.{ability}"]:
                return self.ability(ability).value
            case ["prof"] | ["attributes", "prof"]:
                return self.proficiency()
            case ["details", "level"]:
                return self.level()
        raise ValueError(reference)

    def _formula(self, formula: Node) -> float:
        try:
            value, dice = _evaluate(formula.text(), self._look_up)
        except ValueError:
            raise Unknown(f"has the formula {quote(formula.text())} at {formula.path}") from None
        self.ignored += [f"the dice {die} at {formula.path}, which can be given as a modifier" for die in dice]
        return value

    def _apply(self, path: str, value: float) -> float:
        for change in self.changed(path):
            by = self._formula(change["value"])
            results = {
                "multiply": value * by,
                "add": value + by,
                "downgrade": min(value, by),
                "upgrade": max(value, by),
                "override": by,
            }
            if _mode(change) not in results:
                raise Unknown(f"is changed by {change.path} in a way that only Foundry knows")
            value = results[_mode(change)]
        return value


def _mode(change: Node) -> str:
    return str(change["type"].value) if change["type"] else MODES.get(change["mode"].number(2), "custom")


def _priority(change: Node) -> float:
    """Foundry's default is ten times the number of the mode."""
    numbers = {mode: number for number, mode in MODES.items()}
    return change["priority"].decimal(10 * numbers.get(_mode(change), 0))


def _effects(actor: Node) -> Iterator[Node]:
    """Those in force. Older versions copied an item's effects onto the actor, and they must not count twice."""
    own = list(actor["effects"].each())
    for item in actor["items"].each():
        copies = [
            effect for effect in own if item["_id"] and str(effect["origin"].value).endswith(f".{item['_id'].value}")
        ]
        carried = [
            candidate
            for candidate in item["effects"].each()
            if candidate["transfer"].value is True and candidate["type"].value != "enchantment"
        ]
        data = foundry_data(item)
        unattuned = data["attunement"].value in ("required", 1) and data["attuned"].value is not True
        if carried:
            own = [effect for effect in own if effect not in copies]
            if data["equipped"].value is not False and not unattuned:
                yield from (effect for effect in copies or carried if not effect["disabled"].value)
    yield from (effect for effect in own if not effect["disabled"].value)


# Formulas, such as `1 + @abilities.wis.mod` or `max(1, @prof)`. They are parsed, and never run.

LONGEST = 200  # characters

_REFERENCE = re.compile(r"@([\w.]+)")
_LABEL = re.compile(r"\[[^\[\]]*\]")
_DICE = re.compile(r"(?:^|[+-])[0-9]*d[0-9]+(?=$|[+-])")
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"max": max, "min": min, "floor": floor, "ceil": ceil}


def _evaluate(formula: str, look_up: Callable[[str], float]) -> tuple[float, list[str]]:
    """Its fixed part, and the dice that are added to that. Anything else raises ValueError."""
    if len(formula) > LONGEST:
        raise ValueError(formula)
    text = re.sub(r"\s*([-+*/,()])\s*", r"\1", _LABEL.sub("", formula.replace("−", "-"))).strip()
    dice = _DICE.findall(text)
    text = _REFERENCE.sub(lambda reference: f"({look_up(reference[1])})", _DICE.sub("", text))
    try:
        value = _value(ast.parse(text or "0", mode="eval").body)
    except (SyntaxError, TypeError, ArithmeticError) as error:
        raise ValueError(formula) from error
    if not abs(value) <= limits.NUMBER:
        raise ValueError(formula)
    return value, dice


def _value(part: ast.expr) -> float:
    match part:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            return float(_FUNCTIONS[name](*map(_value, arguments)))
    raise ValueError(part)
