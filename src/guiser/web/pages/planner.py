"""The planner, which edits the campaign's saved plans.

A page knows its plan by id, so that a rename elsewhere cannot send its edits to another.
"""

from collections.abc import Callable
from itertools import count
from pathlib import PurePath
from typing import Any

import msgspec
from msgspec import json

from guiser import Campaign, limits
from guiser.campaign.model.plans import ScriptDisguise, ScriptScene
from guiser.campaign.plans.changes import PlanChange
from guiser.campaign.queries.plans import SavedPlan
from guiser.campaign.reports import Report
from guiser.errors import Refusal
from guiser.files import Upload
from guiser.text import fold, listed
from guiser.web.forms import plan_cards
from guiser.web.forms.controls import game_titles
from guiser.web.forms.fields import Fields, text, texts
from guiser.web.forms.questions import described
from guiser.web.forms.refusals import buttons, for_the_screen
from guiser.web.pages.frame import Frame
from guiser.web.pages.render import news, render
from guiser.wording.comma_lists import rejoined

Answer = dict[str, Any]

# Showing


def page(campaign: Campaign, plan: str = "") -> str:
    """That plan, or else the one at hand."""
    frame = Frame(campaign)
    plans = campaign.plans()
    saved = _with_id(plans, plan) or at_hand(plans) or next(reversed(plans), None)
    return frame.around("planner", plans=plans, saved=saved, cards=_cards(campaign, saved) if saved else "")


def _with_id(plans: list[SavedPlan], plan: str) -> SavedPlan | None:
    return next((saved for saved in plans if str(saved.id) == plan), None)


def at_hand(plans: list[SavedPlan]) -> SavedPlan | None:
    """Of those with a scene left to play, the last to be played, or else the newest."""

    def freshness(saved: SavedPlan) -> tuple[int, int]:
        return max((played.entry for played in saved.played.values()), default=0), saved.id

    return max(filter(_can_be_played, plans), key=freshness, default=None)


def _can_be_played(saved: SavedPlan) -> bool:
    return saved.next_scene is not None and not is_unfinished(saved)


def is_unfinished(saved: SavedPlan) -> bool:
    someone_goes = any(disguise.wearer for disguise in saved.script.party)
    return not (someone_goes and any(scene.observers for scene in saved.script.scenes))


def _find(campaign: Campaign, plan: str) -> SavedPlan:
    saved = _with_id(campaign.plans(), plan)
    if not saved:
        raise Refusal("This plan has been deleted. Undo brings it back.", "plan")
    return saved


def _cards(campaign: Campaign, saved: SavedPlan) -> str:
    games = {game.info.id: game for game in campaign.games()}
    for disguise in saved.script.party:
        if disguise.system and disguise.system not in games:
            games[disguise.system] = campaign.rules(disguise.system)
    return render(
        "plan_cards.html",
        saved=saved,
        roster=campaign.roster(),
        games=games,
        systems=game_titles(games.values()),
        personas=campaign.personas(),
        once_worn=[persona for persona in campaign.wardrobe() if persona.worn_by],
        blank_disguise=ScriptDisguise(),
        blank_scene=ScriptScene(),
    )


def cards(campaign: Campaign, plan: str) -> Answer:
    saved = _with_id(campaign.plans(), plan)
    if not saved:
        return {"gone": True}
    return {"plan": saved.id, "revision": saved.revision, "html": _cards(campaign, saved)}


def revision(campaign: Campaign, plan: str) -> Answer:
    plans = campaign.plans()
    saved = _with_id(plans, plan)
    return {"revision": saved.revision if saved else "", "plans": len(plans)}


def forecast(campaign: Campaign, plan: str, fresh: str = "") -> Answer:
    """The odds, or the mistake that stands in their way: a draft often has one."""
    saved = _with_id(campaign.plans(), plan)
    if not saved or is_unfinished(saved):
        return {"html": render("plan.html", plan=None, places=bool(saved and saved.script.is_places))}
    try:
        odds = campaign.plan_odds(saved.name, fresh=bool(fresh))
    except Refusal as refusal:
        problem = for_the_screen(refusal)
        mistake = {"message": problem.problem, "field": problem.field, "path": problem.path}
        html = render("plan.html", plan=None, problem=problem)
        return {"html": html, "mistake": mistake | {"buttons": buttons(hint for hint in problem.hints if hint.command)}}
    changes = [json.encode(piece.change).decode() for piece in odds.pieces()]
    return {"html": render("plan.html", plan=odds, changes=changes, fresh=fresh)}


def as_file(campaign: Campaign, plan: str) -> tuple[str, str]:
    """Its name and its text."""
    saved = _find(campaign, plan)
    return f"{saved.name}.toml", campaign.plan_toml(saved.name)


# Changing


def change(campaign: Campaign, what: str, fields: Fields) -> Answer | None:
    """The news and the plan's cards as they now are, or None if the planner does no such thing."""
    if what in _STARTS:
        report, plan = _STARTS[what](campaign, fields)
        return news(report) | cards(campaign, str(plan))
    if what not in _CHANGES:
        return None
    saved = _find(campaign, text(fields, "plan"))
    changed = _CHANGES[what](campaign, saved, fields)
    return (news(changed) if changed else {}) | cards(campaign, str(saved.id))


def _save(campaign: Campaign, saved: SavedPlan, fields: Fields) -> Report | None:
    script = plan_cards.read_cards(fields)
    if script.says_the_same(saved.script):  # as when a save is sent again because its answer was lost
        return None
    how = {"revision": text(fields, "revision"), "did": text(fields, "did"), "sitting": text(fields, "sitting")}
    return campaign.edit_plan(saved.name, script, **how)


def _advise(campaign: Campaign, saved: SavedPlan, fields: Fields) -> Report:
    if text(fields, "revision") != saved.revision:
        raise Refusal("The plan has changed since that advice was worked out. Look at it again.")
    try:
        taken = json.decode(text(fields, "change"), type=PlanChange)
    except msgspec.DecodeError as error:
        raise Refusal("That advice cannot be read. Reload the page.") from error
    return campaign.take_advice(saved.name, taken, revision=saved.revision, advice=text(fields, "advice"))


def _introduce(campaign: Campaign, saved: SavedPlan, fields: Fields) -> Report:
    observers = described(campaign, fields, rejoined(campaign, texts(fields, "observers")))
    return campaign.add_to_scene(saved.name, text(fields, "scene"), observers)


def _rename(campaign: Campaign, saved: SavedPlan, fields: Fields) -> Report | None:
    name = text(fields, "new_name")
    return None if name == saved.name else campaign.rename_plan(saved.name, name)


def _new(campaign: Campaign, fields: Fields) -> tuple[Report, int]:
    name = _unused(campaign, "New plan")
    return campaign.new_plan(name), campaign.saved_plan(name).id


def _load(campaign: Campaign, fields: Fields) -> tuple[Report, int]:
    file = next((value for _, value in fields if isinstance(value, Upload)), None)
    if not file:
        raise Refusal("Choose a plan's TOML file.")
    return load_file(campaign, file)


def load_file(campaign: Campaign, file: Upload) -> tuple[Report, int]:
    """A file never replaces a saved plan."""
    name = _unused(campaign, PurePath(file.name).stem.strip()[: limits.NAME - 5] or "Plan")
    return campaign.save_plan(file, name, overwrite=False), campaign.saved_plan(name).id


def _bring_in(campaign: Campaign, fields: Fields) -> tuple[Report, int]:
    script, unknown = plan_cards.read_browser_plan(fields, campaign.roster())
    name = _unused(campaign, "From this browser")
    report = campaign.new_plan(name, script)
    if unknown:
        report.notes.append(f"Nobody is now called {listed(unknown, 'or', most=20)}. Choose them again if renamed.")
    return report, campaign.saved_plan(name).id


def _unused(campaign: Campaign, name: str) -> str:
    taken = {fold(saved.name) for saved in campaign.plans()}
    candidates = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in candidates if fold(candidate) not in taken)


_STARTS = {"new": _new, "load": _load, "bring-in": _bring_in}
_CHANGES: dict[str, Callable[[Campaign, SavedPlan, Fields], Report | None]] = {
    "show": lambda *_: None,
    "save": _save,
    "advise": _advise,
    "introduce": _introduce,
    "rename": _rename,
    "delete": lambda campaign, saved, _: campaign.delete_plan(saved.name),
    "restart": lambda campaign, saved, _: campaign.restart_plan(saved.name),
}
