"""Reading characters for fifth edition. Each tool's files have a module, and all of them end in `blocks.derive`."""

import re

from guiser.statblocks import ABILITIES, Layout, StatBlock, block_text, phrases, skill_lists
from guiser.systems.dnd5e.readers import beyond, blocks, fivetools, foundry, srd
from guiser.systems.dnd5e.readers.blocks import SKILLS
from guiser.text import quote

derive = blocks.derive
FORMATS = [foundry.FORMAT, beyond.FORMAT, fivetools.FORMAT, *srd.FORMATS]

# Stat blocks as text, in the layouts of 2014 and 2024

_SIZE = "Tiny|Small|Medium|Large|Huge|Gargantuan"
_TYPE = (
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead|swarm"
)
_ALIGNMENT = "lawful|chaotic|neutral|unaligned|any|typically"
_TELLTALE = r"(?i)passive\sPerception:?\s[0-9]|Challenge:? [0-9/]+ \([0-9,]+ XP|\bMOD SAVE\b|\bWIS CHA\n[0-9]+ \("
_MARKS = {
    "top": rf"\b(?:{_SIZE})(?: [Oo]r (?:{_SIZE}|[Ss]maller))? (?i:(?:{_TYPE})\b"
    rf"(?:(?: of \w+ \w+| or \w+)?(?:\s\([^()]{{0,60}}\))?(?:,\s(?:{_ALIGNMENT})|(?=\n(?:AC|Armor Class)\b))))",
    "armour": r"(?:^|(?<=\w ))(?:Armou?r Class|^AC):?\s[0-9]{1,2}(?=\n| \(| Init|[,;]? (?:Hit|HP))",
    "abilities": block_text.SCORES,
    "skills": block_text.SKILLS,
    "senses": r"\bSenses:?\s(?i:(?=passive|darkvision|blindsight|tremorsense|truesight))",
}
_NOTICE = re.compile(r"\bLegacy\sThis\b(?s:.{0,80}?)Learn More")  # beside a name on D&D Beyond
_ABILITY = "STR|DEX|CON|INT|WIS|CHA"
_RUN_TOGETHER = re.compile(rf"({_ABILITY})(?={_ABILITY})")
_SMALL_CAPITALS = re.compile(r"(?i)\b(S tr|D ex|C on|I nt|W is|C ha)(?= [0-9])")  # which a PDF copies apart
_MODIFIER_FIRST = re.compile(rf"\b({_ABILITY})\s([+-][0-9]{{1,2}})\s\(?([0-9]{{1,2}})\b\)?")
_RATING = re.compile(rf" (?:CR|CHALLENGE) [0-9/]{{1,3}}\b.{{0,40}}(?=\n(?i:{_SIZE}) )")  # beside a name
_SENSES = re.compile(r"^Senses\b.{1,300}", re.MULTILINE)
_BARE_PASSIVE = re.compile(r"^(?=Perception [0-9]{1,2}\sStealth [0-9])", re.MULTILINE)  # as Black Flag prints it


def _tidy(text: str) -> str:
    text = _RUN_TOGETHER.sub(r"\1 ", _RATING.sub("", text))
    text = _SMALL_CAPITALS.sub(lambda label: label[0].replace(" ", ""), text)
    text = _SENSES.sub(lambda line: phrases.passives_in_full(line[0]), _BARE_PASSIVE.sub("passive ", text))
    return skill_lists.without_abilities(_NOTICE.sub("", text))


def _read(text: str) -> StatBlock:
    block = StatBlock()
    is_modifier_first = len(_MODIFIER_FIRST.findall(text)) == len(ABILITIES)
    block_text.read_abilities(block, _MODIFIER_FIRST.sub(r"\1 \3 (\2)", text) if is_modifier_first else text)
    block_text.read_skills(block, text, [skill.title() for skill in SKILLS], signed=True)
    for skill in SKILLS:
        for score in block_text.numbers_after(f"passive {skill}", text):
            block.add_passive(skill, score)
        for score in block_text.numbers_after(f"passive {skill}", text, in_prose=True):
            block.ignored.append(f"the words {quote(f'passive {skill.title()} {score}')}")
    block.senses = block_text.between(r"(?m:^Senses|Senses(?=:?\s\w+\s\w*\s?[0-9]))", "(?i:passive)|Languages", text)
    block_text.read_traits(block, text)
    block_text.read_names(block, block_text.between(r"(?m:^(?:Feats|Features|Traits):? )", r"\n", text))
    return block


LAYOUT = Layout(telltale=_TELLTALE, marks=_MARKS, read=_read, abilities="scores", tidy=_tidy)
