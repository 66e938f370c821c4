"""Creatures whose skills are totals: SRD lists, 5e-bits, Open5e, Improved Initiative, Fight Club and notes."""

from guiser.rules import total
from guiser.statblocks import Actor, Format, StatBlock, phrases, records
from guiser.statblocks.nodes import Node
from guiser.systems.dnd5e import TRUESIGHT
from guiser.systems.dnd5e.readers import blocks
from guiser.systems.dnd5e.readers.blocks import BASE, SKILLS

_SKILL_KEYS = {skill.replace("-", "") for skill in blocks.LISTABLE}
_PASSIVE_KEYS = {f"passive{skill}": skill for skill in SKILLS} | {"passive": "perception"}
_PASSIVE_LISTS = ("passive", "passives", "passiveskills", "passivescores")
_EITHER = "may be either the skill or the passive score"
MANY_ZEROS = 12  # of the 18 skills


def read(entry: Node) -> Actor:
    return blocks.derive(block(entry))


def block(entry: Node) -> StatBlock:
    fields = records.fields(entry)
    read = records.block(entry, [*SKILLS, "spell-dc"], besides=["perception"])
    for key, value in fields.items():
        if key in _PASSIVE_LISTS and records.line(value)[:1].isalpha():
            read.add_passives(records.line(value))
        elif key in _PASSIVE_KEYS:
            read.add_passive(_PASSIVE_KEYS[key], records.line(value))
        elif key == "pp" and "gp" not in fields:  # or else it is platinum
            read.add_passive("perception", records.line(value))
    states_passive = "perception" in read.passives
    if "perception" in fields:
        _read_perception(read, records.line(fields["perception"]), _lists_skills_apart(entry))
    if not states_passive and "perception" not in read.skills:  # either would show that a bare key is the skill
        _doubt_bare_keys(read, fields)
    for key in (TRUESIGHT, f"{TRUESIGHT}range"):
        if key in fields:
            read.add_senses(f"{TRUESIGHT} {fields[key]}")
    _drop_blanks(read, entry)
    _read_spell_dcs(read, entry)
    return read


def _lists_skills_apart(entry: Node) -> bool:
    """As Open5e does, even when there are none."""
    return isinstance(entry["skills"].value, dict) or "skills_json" in entry.value


def _read_perception(read: StatBlock, written: str, lists_skills_apart: bool) -> None:
    """The key `perception`, which is the skill in some lists and the passive score in others."""
    number = phrases.number(phrases.plain(written))
    if not number:
        read.add_skill("perception", written)
        return
    wisdom = read.ability("wis")
    could_be_passive = not number.signed and (not wisdom or number.value >= BASE + wisdom.value)
    is_high = number.value >= BASE
    is_ambiguous = (is_high or wisdom) if could_be_passive else (is_high and lists_skills_apart)
    stated = [total(numbers["perception"]) for numbers in (read.skills, read.passives) if "perception" in numbers]
    if number.value in stated:
        return
    if "perception" in read.passives:
        if "perception" in read.skills:
            skill = total(read.skills["perception"])
            if number.value != BASE + skill:
                read.ignored.append(f"perception {number.value}, since the skill is listed as {skill}")
        elif could_be_passive and lists_skills_apart:
            read.ignored.append(f"perception {written}, which is neither a listed skill nor the stated passive score")
        else:
            read.add_skill("perception", written)
    elif could_be_passive and (lists_skills_apart or "perception" in read.skills):
        read.add_passive("perception", written)
    elif is_ambiguous and "perception" not in read.skills:
        read.doubt("perception", f"is {written}, and {_EITHER}")
    else:
        read.add_skill("perception", written)


def _doubt_bare_keys(read: StatBlock, fields: records.Fields) -> None:
    """A list of the party often has passive scores under the skills' bare names."""
    lowest = phrases.LOWEST_PASSIVE if "perception" in fields else BASE
    for skill in ("insight", "investigation"):
        number = phrases.number(phrases.plain(fields.get(skill)))
        if number and not number.signed and number.value >= lowest and skill not in read.passives:
            read.doubt(skill, f"is {number.value}, and {_EITHER}")


def _drop_blanks(read: StatBlock, entry: Node) -> None:
    """Some lists give every skill, with 0 for those that the creature lacks."""
    zeros = [skill for skill, terms in read.skills.items() if total(terms) == 0]
    if not zeros:
        return
    keys = [
        key.removeprefix("skill").removeprefix("bonus")
        for key, value in records.fields(entry).items()
        if value in (0, "0")
    ]
    if len(_SKILL_KEYS.intersection(keys).union(zeros)) < MANY_ZEROS:
        return
    for skill in (skill for skill in SKILLS if skill in zeros):
        ability = read.ability(SKILLS[skill])
        if ability and ability.value:
            del read.skills[skill]
            read.ignored.append(f"the 0 for {skill}, since most of its skills are 0, as in a blank form")


def _read_spell_dcs(read: StatBlock, entry: Node) -> None:
    """5e-bits gives them apart from the text."""
    for kind in ("special_abilities", "actions"):
        if isinstance(entry[kind].value, list):
            for power in entry[kind].value:
                if isinstance(power, dict) and isinstance(power.get("spellcasting"), dict):
                    read.add_skill("spell-dc", power["spellcasting"].get("dc"))


def _is_open5e_v2(entry: Node) -> bool:
    return records.has_key(entry, ("skillbonuses", "abilityscorewisdom")) and records.has_abilities(entry)


def _is_listed(entry: Node) -> bool:
    """Other d20 games have the same abilities, but no passive score and no Insight."""
    telltales = ("insight", "skillinsight", "passiveperception", "proficiencybonus", "legendaryactions", "skillsaves")
    senses = str(records.fields(entry).get("senses")).lower()
    return (records.has_key(entry, telltales) or "passive" in senses) and records.has_abilities(entry)


FORMATS = [
    Format("5e-bits", lambda entry: entry["wisdom"] and entry["proficiencies"], read),
    Format("Open5e", lambda entry: entry["wisdom"] and _lists_skills_apart(entry), read),
    Format("Open5e", _is_open5e_v2, read),
    Format("Improved Initiative", lambda entry: entry["Abilities.Wis"], read, "Name", "Id"),
    Format("Fight Club", lambda entry: entry["wis"] and {"passive", "skill"} & entry.value.keys(), read),
    Format("SRD", _is_listed, read),
    Format("SRD", lambda entry: records.has_any(entry, SKILLS), read, loose=True),
]
