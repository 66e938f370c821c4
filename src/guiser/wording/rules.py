"""A game's stats, traits, modifiers, events and rulings, from its own description."""

from collections.abc import Iterable
from textwrap import fill, indent

from guiser import systems
from guiser.campaign.model.game_files import is_all_in_its_file
from guiser.campaign.model.rulebooks import Game
from guiser.campaign.model.stats import stat_list
from guiser.rules import common_rulings
from guiser.rules.counters import moves_in_words
from guiser.rules.info import Event, Info, Modifier, Phase, Ruling
from guiser.rules.sides import ON
from guiser.wording.page import Page, Phrase, Rows, TextLine, TextSpan, Tone, heading, line, say, section, table

EXAMPLE_DC = 15


def rules_page(game: Game) -> Page:
    info = game.info
    page: Page = [TextLine(say(info.title, "strong") + say(f" ({info.id})", "quiet")), line(info.about)]
    if info.as_layer:
        page.append(line(info.as_layer))
    stats = [[stat.name, ", ".join(stat.of), stat.about] for stat in info.stats]
    page += section("Stats", table(["Stat", "Of the", "What it is"], stats))
    if info.skills:
        page.append(line(f"A character may also have {', '.join(info.skills)}.", "quiet", 1))
    traits = [[trait.name, ", ".join(trait.of), trait.about] for trait in info.traits]
    standing = [mod.name for mod in game.all_modifiers if mod.standing]
    traits += [[f"{name}{ON}SKILL", "", f"Always has {name} on that skill"] for name in standing]
    page += section("Traits", table(["Tag", "Of the", "What it does"], traits))
    stocks: Rows = [[_typed(name), stats, source] for name, stats, source in stock_rows(game)]
    page += section("Stocks, for someone new", table(["Stock", "Stats", "From"], stocks))
    mods: Rows = [
        [_typed(_typed_form(mod)), worth(mod), ", ".join(mod.places), _about(mod, game)] for mod in game.all_modifiers
    ]
    page += section("Modifiers", table(["Modifier", "Worth", "Given at", "When it applies"], mods))
    events: Rows = [[_typed(_event_form(event)), event.about] for event in info.events]
    page += section("Events", table(["Event", "What it does"], events))
    presets = [
        [preset.name, str(preset.size or ""), moves_in_words(preset.on), preset.about] for preset in info.counters
    ]
    page += section("Presets for counters", table(["Preset", "Size", "Moves", "What it is"], presets))
    if info.failures:
        page += [line(), line(f"Outcomes that can move a counter: {', '.join(info.failures)}.", "quiet")]
    page += _settings("The game's own numbers", info.values, game)
    page += _settings("Our rulings, where the rules are silent", info.rulings, game)
    page += _settings("Our rulings for every game", common_rulings.RULINGS, game)
    return [*page, line(), line(info.credit, "quiet")] if info.credit else page


def stock_rows(game: Game) -> list[tuple[str, str, str]]:
    """What to type, the stats that it gives, and where they come from."""
    rows = [
        (stock.name, stat_list(stock.stats), stock.source or ": ".join(filter(None, ["Our ruling", stock.about])))
        for stock in game.stocks.values()
        if stock.stats
    ]
    for scale in game.info.scales:
        first = scale.steps[0]
        last = scale.steps[-1]
        span = f"{stat_list(scale.at(first))} at {first}, up to {stat_list(scale.at(last))} at {last}"
        rows.append((f"{scale.name}=N", span, f"{scale.source or 'Our ruling'}: {scale.about}"))
    if game.at_dc(EXAMPLE_DC):
        example = f"{stat_list(game.at_dc(EXAMPLE_DC))} at {EXAMPLE_DC}"
        rows.append(("dc=N", example, "Our ruling: The wearer must meet that number"))
    return rows


def with_a_warning(game: Game) -> tuple[str, str]:
    """The game's file. If its rules are not all there, also a warning, with which the file then starts."""
    if is_all_in_its_file(type(game)):
        return game.source, ""
    nearest = systems.nearest_file(game.info.id)
    warning = (
        f"The rules of {game.info.title} are not all in this file: its dice and outcomes are written in Python. "
        f"The nearest game that is all in its file is {nearest}. To start from that: guiser rules {nearest} --toml"
    )
    return f"{indent(fill(warning), '# ')}\n\n{game.source}", warning


def games_page(games: Iterable[Info]) -> Page:
    return table(["Game", "Title", "How it works"], [[game.id, game.title, game.about] for game in games])


def modifier_help(game: Game, phase: Phase) -> list[tuple[str, str]]:
    return [
        (_typed_form(mod), ": ".join(filter(None, [worth(mod), mod.about]))) for mod in game.modifiers(phase).values()
    ]


def _typed(text: str, tone: Tone = "plain") -> Phrase:
    """The screen has a box for the value, and so no equals sign."""
    return [TextSpan(text, tone, on_screen=text.replace("=", " "))]


def _typed_form(modifier: Modifier) -> str:
    return f"{modifier.name}=N" if modifier.range else modifier.name


def worth(modifier: Modifier) -> str:
    if modifier.range is None or not modifier.per:
        return f"{modifier.value:+}" if modifier.value else ""
    low, high = sorted(modifier.range, key=abs)
    if modifier.per == 1 and abs(high) < 20:
        return f"{low:+} to {high:+}"
    return {1: "+N", -1: "-N"}.get(modifier.per, f"{modifier.per:+} × N")


def _about(modifier: Modifier, game: Game) -> Phrase:
    kind = f" (kind: {modifier.kind})" if modifier.kind else ""
    own = modifier.name in game.house.worth or modifier in game.house.modifiers
    return say("House rule. " if own else "", "note") + say(modifier.about) + say(kind, "quiet")


def _event_form(event: Event) -> str:
    return event.name + ("=N" if event.range else "") + (", until =off" if event.lasting else "")


def _settings(title: str, rulings: tuple[Ruling, ...], game: Game) -> Page:
    page = heading(title) if rulings else []
    for ruling in rulings:
        page.append(TextLine(say(f"{ruling.name}. ", "strong") + say(ruling.about), 1))
        if ruling.key:
            now = game.settings[ruling.key]
            remarks = [" or ".join(ruling.choices), "" if now == ruling.default else f"changed from {ruling.default}"]
            aside = "; ".join(filter(None, remarks))
            page.append(TextLine(_typed(f"{ruling.key}={now}", "note") + say(aside and f"  ({aside})", "quiet"), 2))
    return page
