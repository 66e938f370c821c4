"""The slash commands. Everyone on a server can read these, so they come from the game's description alone.

Names and house rules are offered only by autocomplete, which checks who is asking.
"""

from msgspec import Struct

from guiser import Campaign, systems
from guiser.rules.info import Info, Phase
from guiser.wording import suggest
from guiser.wording.suggest import Suggest


class User(Struct, frozen=True):
    """What an option that picks a Discord user gives."""

    id: int
    name: str


class Option(Struct, frozen=True):
    name: str  # the argument that it gives
    about: str
    kind: type = str
    required: bool = False
    many: bool = False  # with commas between
    suggest: Suggest | None = None
    own: bool = False  # it completes the asking player's own characters


class Command(Struct, frozen=True):
    name: str
    about: str
    options: tuple[Option, ...] = ()
    for_players: bool = False


def commands(info: Info) -> list[Command]:
    def mods(phase: Phase, name: str = "mods", about: str = "Modifiers") -> Option:
        examples = [mod.name + ("=N" if mod.range else "") for mod in info.modifiers if phase in mod.at][:2]
        return Option(
            name,
            f"{about}, with commas between: {', '.join([*examples, '+2 label'])}"[:100],
            many=True,
            suggest=suggest.modifiers(phase),
        )

    wearer = Option("wearer", "A character or a party", required=True, suggest=suggest.everyone)
    observer = Option("observer", "A character or a group", required=True, suggest=suggest.everyone)
    observers = Option(
        "observers", "Characters and groups, with commas between", required=True, many=True, suggest=suggest.everyone
    )
    player = Option("player", "A player", required=True, suggest=Campaign.players)
    persona = Option("persona", "Whom they pass as", suggest=suggest.personas)
    system = Option("system", "The game, for another layer", suggest=lambda _: systems.installed())
    number = Option("number", "Its entry in the log; by default the latest", int)
    rolling = (
        Option("dice", "Physical dice, in the order rolled; end with ... to have the rest rolled"),
        Option("offer", "Have this player make it as a blind roll", suggest=Campaign.players),
        Option("note", "What that player is told the roll is for"),
    )
    meeting = (
        wearer,
        observers,
        mods("meet"),
        mods("observer", "observer_mods", "For the observers"),
        Option("again", "Check again, even where a result stands", bool),
        Option("as_one", "The sharpest of each group checks for all", bool),
    )
    mirror = (
        Option("by", "Who does the work", suggest=suggest.everyone),
        Option("takes", "How far it moves the clock, such as 20m"),
    )
    given = (
        [Option("given", "Knowing only the wearer's impression", suggest=suggest.impressions)]
        if info.impressions
        else []
    )
    skill = Option("skill", "The wearer's other skill", required=True, suggest=suggest.skills)
    table = [
        Command("don", "GM: put a disguise on", (wearer, persona, mods("don"), *rolling, *mirror, system)),
        Command("meet", "GM: walk a wearer past observers", (*meeting, *rolling, system)),
        Command(
            "follow-up",
            "GM: use another skill under cover of the disguise",
            (wearer, observer, skill, mods("follow-up"), *rolling),
        ),
        Command("push", "GM: try a failed roll once more", (wearer, *rolling)),
        Command(
            "event",
            "GM: something wears on a disguise",
            (wearer, Option("what", "The event", required=True, suggest=suggest.events)),
        ),
        Command("wait", "GM: move the game clock", (Option("time", "Such as 90m or 2 hours", required=True),)),
        Command(
            "believe",
            "GM: overrule a belief, or raise an alarm",
            (
                observer,
                wearer,
                Option("belief", "What they now believe", required=True, suggest=suggest.beliefs),
                system,
            ),
        ),
        Command("doff", "GM: take a disguise off", (wearer, system)),
        Command("status", "GM: who believes what", (Option("wearer", "Only this one", suggest=suggest.everyone),)),
        Command(
            "odds",
            "GM: the exact odds of a meeting",
            (
                *meeting,
                mods("don", "prep", "For a new disguise"),
                Option("fresh", "Before a new disguise is rolled", bool),
                *given,
                system,
            ),
        ),
        Command("log", "GM: the latest entries, or one with its whole working", (Option("number", "One entry", int),)),
        Command("reveal", "GM: show a player a past roll", (player, number)),
        Command("tell", "GM: tell a player something", (player, Option("text", "The message", required=True))),
        Command("undo", "GM: take a command back", (number,)),
        Command("redo", "GM: bring back what was just undone"),
        Command("withdraw", "GM: take back the blind rolls offered to a player", (player,)),
        Command("decline", "GM: say no to a disguise that a player asked for", (wearer,)),
        Command(
            "link",
            "GM: say who a player is on Discord",
            (player, Option("user", "Leave this out to unlink them", User)),
        ),
        Command("inbox", "GM: what players did that could not be sent to you"),
        Command(
            "view",
            "What you know, and any blind roll waiting for you",
            (Option("page", "2 and up for earlier messages", int),),
            for_players=True,
        ),
        Command(
            "ask",
            "Ask the GM for a disguise",
            (
                Option("character", "One of yours", required=True, own=True),
                Option("persona", "As whom", required=True),
                Option("note", "How"),
            ),
            for_players=True,
        ),
    ]
    absent = {"follow-up": not info.follow_up, "push": not info.push}
    return [command for command in table if not absent.get(command.name)]
