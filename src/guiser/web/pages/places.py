"""The board's card of prepared scenes. It is fetched by itself, so that the board never waits for a plan's odds."""

from typing import Any, NamedTuple

from guiser import Campaign
from guiser.campaign.model.plans import Played, ScriptScene
from guiser.campaign.plans.written import titles
from guiser.campaign.queries.plans import SavedPlan
from guiser.errors import Refusal
from guiser.web.forms.fields import Fields, text
from guiser.web.pages.planner import at_hand, is_unfinished
from guiser.web.pages.render import remark, render


class PlaceToCallUp(NamedTuple):
    plan: SavedPlan
    scene: ScriptScene
    title: str
    played: Played | None

    @property
    def value(self) -> str:
        """It changes each time that the scene is played, so that the card then moves on."""
        return f"{self.plan.id} {self.scene.key} {self.played.entry if self.played else 0}"


def card(campaign: Campaign, chosen: str) -> dict[str, Any]:
    """`chosen` is the value of a choice, or a plan's id. With neither, the card shows the plan at hand."""
    plans = [saved for saved in campaign.plans() if any(scene.observers for scene in saved.script.scenes)]
    if not plans:
        return {"html": ""}
    choices = {saved.name: _choices(saved) for saved in plans}
    saved = next((saved for saved in plans if str(saved.id) == chosen.partition(" ")[0]), None) or at_hand(plans)
    own = choices[saved.name] if saved else []
    up_next = next((choice for choice in own if not (choice.played or choice.plan.script.is_places)), None)
    choice = next((choice for choice in own if choice.value == chosen), up_next)
    playable = bool(choice and not is_unfinished(choice.plan))
    odds = None
    problem = None
    if choice and playable:
        alone = None if choice is up_next else choice.scene.key
        try:
            odds = campaign.plan_odds(choice.plan.name, advise=False, title=alone)
        except Refusal as refusal:
            problem = refusal.on_screen
    shown = {"choice": choice, "is_next": choice is up_next, "playable": playable, "odds": odds, "problem": problem}
    html = render("next_scene_card.html", games=campaign.games(), choices=choices, **shown)
    return {"html": html} | ({"plan": saved.id, "revision": saved.revision} if saved else {})


def _choices(saved: SavedPlan) -> list[PlaceToCallUp]:
    titled = zip(saved.script.scenes, titles(saved.script), strict=True)
    return [PlaceToCallUp(saved, scene, title, saved.played.get(scene.key)) for scene, title in titled]


def call_up(campaign: Campaign, fields: Fields) -> dict[str, object]:
    scene = campaign.call_up(text(fields, "name"), text(fields, "title"))
    return remark(f"Called up {scene.title}.")


FORMS = {"call_up": call_up}
