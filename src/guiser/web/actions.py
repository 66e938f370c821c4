"""Where the GM's forms go."""

from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from guiser import Campaign
from guiser.campaign.reports import Report
from guiser.errors import Refusal
from guiser.text import fold, slug
from guiser.web import forms
from guiser.web.api import ARGUMENTS, RequestId, call
from guiser.web.forms import Fields, fields_of, text
from guiser.web.render import TheSite, as_json, render, told

router = APIRouter(prefix="/gm/{key}/do")


@router.post("/start")
async def start(request: Request, site: TheSite) -> Response:
    fields = await fields_of(request)
    await run_in_threadpool(site.start, text(fields, "name"), text(fields, "system"), demo=bool(text(fields, "demo")))
    return as_json({"summary": "The campaign is ready.", "notes": []})


@router.post("/revoke")
async def revoke(request: Request, site: TheSite) -> Response:
    await run_in_threadpool(site.revoke, player := text(await fields_of(request), "player"))
    return as_json({"summary": f"{player}'s old link no longer works. Give them the new one.", "notes": []})


@router.post("/odds")
async def odds(request: Request, site: TheSite) -> Response:
    """The odds of a meeting form, or of a disguise form against the observers chosen there."""
    fields = await fields_of(request)
    if text(fields, "fresh"):
        fields = [
            (name.replace("mods", "prep", 1) if name.startswith("mods") else name, value) for name, value in fields
        ]
    given = forms.arguments(fields, ARGUMENTS["odds"])
    if not (given.get("wearer") and given.get("observers")):
        return as_json({"html": ""})
    answer = await run_in_threadpool(call, site.campaign, "odds", given, None)
    return as_json({"html": render("odds.html", odds=answer)})


@router.post("/preview_import")
async def preview_import(request: Request, site: TheSite) -> Response:
    given = forms.arguments(await fields_of(request), ARGUMENTS["preview_import"])
    preview = await run_in_threadpool(call, site.campaign, "preview_import", given, None)
    return as_json({"html": render("preview.html", preview=preview)})


@router.post("/{name}")
async def command(name: str, request: Request, site: TheSite, request_id: RequestId = None) -> Response:
    if name not in ARGUMENTS and name != "repeat":
        raise HTTPException(404)
    report = await run_in_threadpool(_run, site.campaign, name, await fields_of(request), request_id)
    if not isinstance(report, Report):
        raise HTTPException(404)
    return told(report)


def _run(campaign: Campaign, name: str, fields: Fields, request_id: str | None) -> object:
    if name == "repeat":
        name, given = "meet", _repeat(campaign, fields)
    else:
        given = forms.arguments(fields, ARGUMENTS[name])
    if name == "set":
        given |= _taken_away(campaign, given, fields)
    if name == "rule":
        given["settings"] = _changed(campaign, given)
    if name == "modifier" and text(fields, "remove"):
        given["value"] = None
    if name == "event" and text(fields, "amount"):
        given["what"] = f"{given.get('what', '')}={text(fields, 'amount')}"
    if name == "import_cast" and text(fields, "picking"):
        given["pick"] = [value for field, value in fields if field == "pick"]
        if not given["pick"]:
            raise Refusal("Nobody is ticked. Tick those to bring in.")
    if player := text(fields, "offer"):
        name, given = "offer", {"player": player, "command": name, "arguments": given, "note": text(fields, "note")}
    return call(campaign, name, given, request_id)


def _repeat(campaign: Campaign, fields: Fields) -> dict[str, Any]:
    """A meeting from the log, checked again with new dice."""
    entry = call(campaign, "entry", forms.arguments(fields, ARGUMENTS["entry"]), None)
    return {**entry.inputs, "again": True, "dice": None}


def _taken_away(campaign: Campaign, given: dict[str, Any], fields: Fields) -> dict[str, Any]:
    """The form shows a whole character, so whatever it no longer holds is taken away."""
    member = campaign.cast(text(fields, "name"))[0]
    stats = given.get("stats", {})
    return {
        "stats": {stat: None for stat in member.stats if stat not in map(slug, stats)} | stats,
        "player": given.get("player", ""),
        "untag": [tag for tag in member.tags if tag not in map(slug, given.get("tags", ()))],
        "ungroup": [group for group in member.groups if fold(group) not in map(fold, given.get("groups", ()))],
    }


def _changed(campaign: Campaign, given: dict[str, Any]) -> dict[str, str]:
    """The form shows every setting, and only those that were edited become house rules."""
    game = campaign.rules(given.get("system"))
    now = game.settings | {modifier.name: modifier.value for modifier in game.all_modifiers}
    if changed := {key: value for key, value in given.get("settings", {}).items() if value != str(now.get(key))}:
        return changed
    raise Refusal("Nothing has changed. Edit a value first.")
