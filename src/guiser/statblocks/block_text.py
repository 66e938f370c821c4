"""Finding the numbers in one stat block's text, wherever its lines happen to break."""

import re
from collections.abc import Iterator

from guiser.statblocks import ABILITIES, StatBlock, skill_lists
from guiser.text import quote, slug

_ABILITY = r"(?:str(?:ength)?|dex(?:terity)?|con(?:stitution)?|int(?:elligence)?|wis(?:dom)?|cha(?:risma)?)\b"
_SIGNED = r"[+-] ?[0-9]{1,2}\b"
_VALUE = rf"(?:[0-9]{{1,3}}\b\*?(?:\s?\({_SIGNED}\)|\s?\(0\))?|{_SIGNED}|-(?:\s?\(-\))?(?![0-9]))"

# The pattern of a mark: Wisdom and then Charisma, as scores or as headings. Saving throws have signs.
SCORES = (
    r"(?i:\bwis(?:dom)?(?:\s|:?\s(?:\?+|-|x|n/a)[,;]?\s|:?\s?[0-9][^a-z]{0,30}(?:con[^a-z]{1,30})?)cha(?:risma)?\b)"
)
_SKILL = r"[A-Z][A-Za-z]{2,20}(?:\s(?!Skills)(?:[A-Z][A-Za-z]{1,20}|of|\([^()]{1,40}\))){0,3}"
SKILLS = rf"\b(?:Skills|SKILLS):?\s(?={_SKILL}:?\s?{_SIGNED})"

_HEADINGS = re.compile(
    rf"\b((?:{_ABILITY}\s){{3,6}})(?:(?:score|value)s?\s)?((?:(?:mod(?:ifier)?s?\s)?(?:{_VALUE}|\({_SIGNED}\))\s?){{0,18}})",
    re.I,
)
_CELL = re.compile(r"[^\s(]+(?: ?\([^()]{0,10}\))?")
_LABELLED = re.compile(rf"\b({_ABILITY}):?\s?([0-9]{{1,3}}\b\*?|-(?! ?[0-9]))(?:\s?\(?({_SIGNED}))?", re.I)
_MODIFIERS = re.compile("".join(rf"\b{ability}[a-z]{{0,9}}:?\s?({_SIGNED}|0)[,;]?\s?" for ability in ABILITIES), re.I)
_SKILLS_LINE = re.compile(
    r"(?:^|(?<=[0-9)] ))skills?\b(?!\sFocus):?\s((?:.{0,1000}[,a-z]\n(?![A-Z]\w+:? [A-Za-z]))*+.*"
    r"(?:\n[a-z ]{3,30}: [+-]?[0-9]{1,2}$){0,60})",  # or one to a line
    re.I | re.M,
)
_NUMBER = r"([+-]? ?[0-9]{1,4}(?: ?%)?\*?)((?:\s?\([^()]{0,200}\))?)"
_BRACKETED = r" ?[(\[]([+-]?[0-9]{1,3}%?)[)\]]"
_BEFORE_NUMBER = rf"(?::| ?=| -(?= \+| -)| {_ABILITY}(?= [+-]))?\s?"
_NO_QUALIFIER = re.compile(rf" ?\(({_ABILITY}|[0-9]+%?)\)", re.I)  # its ability, or its base chance
_ENDS = re.compile(
    r"[,;]|\.(?![0-9])|$|\s(?:(?:and|[&·•/])\s)?(?!PB\b|Plus\b)[A-Z#]|\n(?!plus\b|or\b|PB\b)[^\W\d_]"
    r"|\s(?:darkvision|low-light)"
)
_VERB = r"\b(?:has|have|had|gains?|gets?|uses?|rolls?|is|was|whose)\b"
_TRAIT = re.compile(
    r"(?:^|(?<=\. ))(?:#{1,6} )?"
    r"([A-Z][\w'-]{1,25}(?: (?:[A-Z][\w'-]{0,25}|of|the|and|in|to)){0,5}(?: \([^()\n]{0,60}\))?)"
    r"[.:]\s(?=[A-Z])",
    re.M,
)


def read_abilities(block: StatBlock, text: str) -> None:
    """As a row under its headings, or each after its label, or as six modifiers."""
    mark = re.search(SCORES, text) or re.search(rf"(?i)\b(?:{_ABILITY}\s){{6}}", text)  # or in another order
    if mark:
        near = text[max(mark.start() - 150, 0) : mark.end() + 200]
        _read_rows(block, near)
        if not (block.scores or block.modifiers or block.doubts.keys() & ABILITIES):
            _read_labelled(block, near)
    else:
        _read_modifiers(block, text)
    block.doubt_other_abilities("is not given")


def _read_rows(block: StatBlock, text: str) -> None:
    for table in _HEADINGS.finditer(text):
        abilities = [label[:3].lower() for label in table[1].split()]
        values = re.findall(_VALUE, table[2])
        if all("(" in value for value in values[: len(abilities)]):  # each has its modifier, so the row is whole
            values = [value for value in values if "(" in value]
        scores = values[: len(abilities)]
        below = values[len(abilities) : 2 * len(abilities)]
        signs = {value[0] in "+-" for value in scores if re.search("[0-9]", value) and value != "0"}
        if len(values) % len(abilities) or not values or len(signs) > 1:
            _read_odd_row(block, abilities, text[table.end(1) :].partition("\n")[0])
        elif below and signs == {False}:
            for ability, score, modifier in zip(abilities, scores, below, strict=True):
                block.add_score(ability, score if "(" in score else f"{score} ({modifier})")
        else:
            for ability, score in zip(abilities, scores, strict=True):
                block.add_score(ability, "+0" if score == "0" and signs == {True} else score.removesuffix(" (-)"))


def _read_odd_row(block: StatBlock, abilities: list[str], row: str) -> None:
    """A line with a cell for each ability still gives the scores beside one that is no number."""
    cells = _CELL.findall(row)
    odd = [cell for cell in cells if not cell[0].isdigit()]
    is_label = bool(re.match("[A-Za-z]{3}", row))  # of a row that lacks a number
    is_aligned = len(cells) == len(abilities) and len(odd) == 1 and not is_label
    for place, ability in enumerate(abilities):
        if not is_aligned:
            block.doubt(ability, "cannot be matched with its number")
        elif cells[place][0].isdigit():
            block.add_score(ability, cells[place])
        else:
            block.doubt(ability, f"is {quote(cells[place])}")


def _read_labelled(block: StatBlock, text: str) -> None:
    seen = set()
    for label, score, modifier in _LABELLED.findall(text):
        if label[:3].lower() not in seen:
            seen.add(label[:3].lower())
            block.add_score(label, f"{score} ({modifier})" if modifier and score != "-" else score)


def _read_modifiers(block: StatBlock, text: str) -> None:
    for run in _MODIFIERS.finditer(text):
        if not re.search(r"(?i)(throws|saves):?\s$", text[max(run.start() - 10, 0) : run.start()]):
            for ability, modifier in zip(ABILITIES, run.groups(), strict=True):
                block.add_score(ability, "+0" if modifier == "0" else modifier)
            return


def numbers_after(label: str, text: str, *, in_prose: bool = False) -> Iterator[str]:
    """The number after each mention of `label`, with any words that follow and may change it.

    One in a sentence may be anyone's, as in "Her sister has Insight +4". So those are given apart, with `in_prose`.
    """
    words = label.replace(" ", r"[\s-]?")
    aside = r"( ?\((?!passive)[^()]{1,40}\))?"
    for match in re.finditer(rf"(?i)\b{words}\b(?:{aside}{_BEFORE_NUMBER}{_NUMBER}|:?{_BRACKETED})", text):
        before = text[max(match.start() - 80, 0) : match.start()]
        in_brackets = "(" in before.rpartition("\n")[2].rpartition(")")[2]
        is_passive = before.lower().rstrip().endswith("passive")
        if in_brackets or is_passive or _is_mid_sentence(before) != in_prose:
            continue
        ends = _ENDS.match(text, match.end())
        more = "" if ends else re.split(r"[,;]|(?<=.)\n", text[match.end() : match.end() + 40])[0]
        qualifier, number, remark, bracketed = match.groups("")
        qualifier = "" if _NO_QUALIFIER.fullmatch(qualifier) else qualifier
        yield ((number or bracketed) + (remark or qualifier) + more).strip()


def _is_mid_sentence(before: str) -> bool:
    """True after "Her sister has", but not after "Skills Climb +4 if she has a rope,"."""
    words = re.sub(r"\([^()]*\)", "", before)
    unwrapped = re.sub(rf"({_VERB})\n", r"\1 ", words)
    sentence = re.split(r"[.!?]\s|\n", unwrapped)[-1]
    return bool(re.search(_VERB, sentence)) and not re.search(r"(?i)\b(?:skills|senses)\b", sentence)


def read_skills(block: StatBlock, text: str, labels: list[str], *, signed: bool) -> None:
    """From anywhere in the block, since a page may break inside the list. Two numbers for one skill are a doubt."""
    text = skill_lists.numbers_last(text, labels)
    listing = _SKILLS_LINE.search(text)
    line = listing[1] if listing else ""
    block.lists_skills |= bool(listing)
    for label in labels:
        _read_skill(block, label, text, line, signed=signed)
    items = {slug(name): written for name, written in skill_lists.items(line[:2_000])}
    block.doubt_misspelt(items, map(slug, labels))
    for skill in map(slug, labels):
        if number := skill_lists.after_dash(items.get(skill, "")):
            block.dashed.append((skill, number))


def _read_skill(block: StatBlock, label: str, text: str, line: str, *, signed: bool) -> None:
    """`line` is the list of skills."""
    # A character sheet may put each number first, and then what follows a skill belongs to the next.
    number_first = re.search(rf"(?im)^(?:\W )?({_SIGNED}) {label}( \({_ABILITY}\))?$", text)
    if number_first and number_first[2]:
        block.add_skill(label, number_first[1])
        return
    mentions = list(numbers_after(label, text))
    numbers = [number for number in mentions if signed == (number[0] in "+-")]
    if not signed:
        block.ignored += [f"the words {quote(f'{label} {change}')}" for change in mentions if change not in numbers]
    elif not numbers:
        numbers = list(numbers_after(label, line))  # the list may leave the signs out
    stray = "" if numbers else _stray(label, text)
    is_listed = skill_lists.mentions(line.partition(". ")[0], slug(label))
    if number_first or (is_listed and re.match("[+-]? ?[0-9]", line)):
        block.doubt(slug(label), "has a number before it, which may be another skill's")
    elif stray and slug(stray) != slug(label):
        block.doubt(slug(label), f"is written as {quote(stray)}")
    elif stray or (is_listed and not numbers):
        block.doubt(slug(label), "is listed with no number")
    for number in numbers:
        block.add_skill(label, number)
    _name_prose(block, label, text, signed=signed)


def _name_prose(block: StatBlock, label: str, text: str, *, signed: bool) -> None:
    """A rating in a sentence is never applied. If the skill has no other, it is not derived either."""
    for number in numbers_after(label, text, in_prose=True):
        words = quote(f"{label} {number}")
        is_rating = signed == (number[0] in "+-")
        if is_rating and slug(label) not in block.skills:
            block.doubt(slug(label), f"is given only in a sentence, where {words} may be someone else's")
        elif number[0] in "+-" or is_rating:
            block.ignored.append(f"the words {words}")


def _stray(label: str, text: str) -> str:
    """The skill as an item of a list or a row of a table, with no rating that can be read. Prose does not count."""
    words = label.replace(" ", r"[\s-]?")
    if not re.search(words, text, re.IGNORECASE):
        return ""
    item = rf"(?:^(?<![Pp]assive\n)|[,;:] |Skills:? \(?|Proficiencies |(?:Proficient|Expertise) in )((?i:{words})"
    rating = r"(?:[^\w\n,.;)]{0,6}[0-9]\S{0,9}|:? (?:[^\w\s,.;()-]{1,10}|[xXoO]{2,10})(?=[,;]|$))"
    cells = r":?(?: (?!checks?\b|rolls?\b|DC\b|[Ss]elf\b|[Kk]it\b)[^\s,;.]{1,20}){1,4}"
    no_prose = r"^(?!.*(?: [a-z]+){3}).{0,300}?"
    shapes = (
        rf"{item}{rating})",
        rf"^((?i:{words}){cells} (?:[+-]?[0-9]{{1,2}}%?|\|))$",  # with other columns between
        rf"{no_prose}{item}(?::? \([^()]{{1,40}}\)|: [^,;\n]{{1,30}})?)(?=[,;]| \||$)",  # with no rating
        rf"^((?:Proficien(?:t|cies)|Expertise(?=:| in ))\b[^.\n]{{0,200}}\b{label})\b",
    )
    items = (re.search(shape, text, re.MULTILINE) for shape in shapes)
    return next((item[1].removesuffix(" |") for item in items if item), "")


def without_dashes(text: str) -> str:
    """Where no number is negative, a dash before one only parts it from its name."""
    return re.sub(r"(?<=[a-z):])(?: - |-)(?=[0-9]{1,3}\b)", " ", text)


def read_traits(block: StatBlock, text: str) -> None:
    """Paragraphs that open with a name."""
    _, *parts = _TRAIT.split(text)
    for name, words in zip(parts[::2], parts[1::2], strict=True):
        block.traits[name] = f"{block.traits.get(name, '')} {words}"[:5_000].strip()


def read_names(block: StatBlock, text: str) -> None:
    """Such as `Actor, Reliable Talent`."""
    for name in re.split(r"[,;\n]", text):
        if 0 < len(name.strip()) <= 40:
            block.traits.setdefault(name.strip(" ."), "")


def between(start: str, stop: str, text: str) -> str:
    """From one pattern to the next, within a few lines. Failing that, to the end of the line."""
    match = re.search(rf"(?:{start})(?:((?s:.{{0,300}}?))(?:{stop})|(.{{0,300}}))", text)
    return " ".join((match[1] or match[2] or "").split()) if match else ""
