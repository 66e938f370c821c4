"""The planner: a form of scenes, and a chart of the chance of lasting through each."""

from typing import Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from guiser.campaign.forecast.script import Act, Part
from guiser.web import forms
from guiser.web.gm import page
from guiser.web.render import TheSite, as_json, render

router = APIRouter(prefix="/gm/{key}")


@router.get("/planner")
def planner(site: TheSite) -> Response:
    return page(site, "planner")


@router.post("/planner")
async def work_out(request: Request, site: TheSite) -> Response:
    """Each wearer and each scene arrives as one field, which holds its own fields as a query string."""
    plan: dict[str, list[dict[str, Any]]] = {"party": [], "scene": []}
    for name, row in await forms.fields_of(request):
        if name in plan and isinstance(row, str):
            plan[name].append(forms.arguments(parse_qsl(row), Part if name == "party" else Act))
    if not any(part.get("wearer") for part in plan["party"]) or not any(act.get("observers") for act in plan["scene"]):
        return as_json({"html": render("plan.html", plan=None)})
    return as_json({"html": render("plan.html", plan=await run_in_threadpool(site.campaign.plan, plan))})
