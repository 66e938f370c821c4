"""What the GM's commands and buttons do."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from guiser import Campaign
from guiser.campaign.commands.rumours import hurry, stop
from guiser.campaign.declarations import Command
from guiser.campaign.dispatch import call
from guiser.campaign.queries.cast import Named
from guiser.campaign.queries.log import log as log_query
from guiser.campaign.queries.rumours import OnItsWay, WordStatus
from guiser.campaign.queries.status import Status
from guiser.campaign.reports import Done, Report, Told
from guiser.discord.buttons import Action, by_name, drafted_by, reply_buttons, reply_to
from guiser.discord.context import Context, Invocation
from guiser.discord.messages import ChatButton, ChatMessage, hints_page, messages
from guiser.discord.options import User, arguments_from
from guiser.discord.post import LINKS, name_of
from guiser.errors import Refusal
from guiser.gametime import duration
from guiser.text import count, fold, listed
from guiser.wording.answers import answer_page
from guiser.wording.page import Page, line
from guiser.wording.phrases import shortened
from guiser.wording.reports import earlier_tip, entry_page, log_page, report_page

MOST_MESSAGES = 12  # in one answer: room for a crowd of 200
MOST_BUTTONS = 100  # in one answer
ENTRIES = 15  # of the log, unless more are asked for
MOST_RUMOURS = 5  # with buttons, in one answer
LONGEST_NAME = 14  # so that a rumour's label stays within Discord's 80 characters


def run(context: Context, sent: Invocation, declared: Command[..., Any]) -> list[ChatMessage]:
    """A declared command. One that can be previewed always is, and waits for its button."""
    action = Action(declared, arguments_from(context.campaign, declared, sent.given))
    return _preview(context, sent, action) if declared.previews else _carry_out(context, sent, action)


def commit(context: Context, sent: Invocation) -> list[ChatMessage]:
    """The button under a preview or a rumour. If the log has grown since a preview, it is checked first."""
    action = context.use_up(sent.given["button"])
    action = replace(action, arguments=action.renamed(context.campaign))
    is_stale = action.shown and action.latest != context.latest()
    return _preview(context, sent, action) if is_stale else _carry_out(context, sent, action)


def reply(context: Context, sent: Invocation) -> list[ChatMessage]:
    """A button under a drafted clue or a player's wish. An edited clue brings its own text."""
    latest = context.latest()
    action = reply_to(context.campaign, sent.given["button"])
    edited = {"text": sent.given["text"]} if "text" in sent.given else {}
    return _carry_out(context, sent, Action(action.declared, action.arguments | edited, latest))


def draft(context: Context, user: int, button: str) -> str | None:
    """The words of the clue to edit, or None if that user has none."""
    try:
        return reply_to(context.campaign, button).arguments.get("text") if user in context.gms else None
    except Refusal:
        return None


def log(context: Context, sent: Invocation) -> list[ChatMessage]:
    if "number" in sent.given:
        page = entry_page(context.campaign.entry(sent.given["number"]))
    else:
        arguments = arguments_from(context.campaign, log_query, {"last": ENTRIES} | sent.given)
        entries = call(context.campaign, log_query, arguments)
        page = log_page(entries) + ([] if "last" in sent.given else earlier_tip(entries, ENTRIES))
    return _cut_short(page + _inbox_note(context, sent.user))


def inbox(context: Context, sent: Invocation) -> list[ChatMessage]:
    waiting = [message for some in context.post.for_gm(sent.user) for message in some]
    return waiting or messages([line("Nothing is waiting.")])


def _preview(context: Context, sent: Invocation, action: Action) -> list[ChatMessage]:
    """Show what it would do. If the GM has already agreed to just that, it is carried out instead."""
    latest = context.latest()
    declared, arguments = action.declared, action.arguments
    player = context.campaign.seat(arguments["player"]).id if "player" in arguments else None
    report = call(context.campaign, declared, arguments | {"preview": True})
    fresh = Action(declared, arguments | declared.pins(report), latest, report, {"player": player} if player else {})
    if report == action.shown:
        return _carry_out(context, sent, fresh)
    page = report_page(report) + _unlinked_notes(context.campaign, arguments) + _inbox_note(context, sent.user)
    if action.shown:
        page.insert(0, line("Things have changed since you were shown that, so nothing was done.", "strong"))
    if len(messages(page)) > MOST_MESSAGES:
        raise Refusal("That is too long to show here first. Ask for less, or use the terminal or the GM screen.")
    return messages(page, [context.one_use_button(declared.commit, fresh)])


def _carry_out(context: Context, sent: Invocation, action: Action) -> list[ChatMessage]:
    campaign = context.campaign if action.latest is None else context.campaign.straight_after(action.latest)
    answer = call(campaign.once(sent.request), action.declared, action.arguments)
    page = answer_page(context.campaign, action.declared, answer)
    buttons: list[ChatButton] = []
    if isinstance(answer, Report):
        page += hints_page(answer.hints, action.declared)
        buttons += reply_buttons(context.campaign, drafted_by(context.campaign, answer))
    if isinstance(answer, Status):
        buttons += reply_buttons(context.campaign, context.campaign.pending())
    if isinstance(answer, Status | WordStatus) and answer.on_its_way:
        named = context.campaign.names()
        for rumour in answer.on_its_way[:MOST_RUMOURS]:
            buttons += _stop_and_hurry(context, rumour, answer.clock, named)
    page += _unlinked_notes(context.campaign, action.arguments, answer)
    return _cut_short(page + _inbox_note(context, sent.user), buttons)


def _stop_and_hurry(context: Context, rumour: OnItsWay, clock: int, named: Named) -> list[ChatButton]:
    cast = by_name(named.cast)
    ids: dict[str, int | list[int]] = {
        "senders": [cast[sender] for sender in rumour.senders],
        "to": cast[rumour.listener],
        "about": cast[rumour.wearer],
    }
    if persona_id := by_name(named.personas).get(rumour.persona):  # a disguise need not have one
        ids["persona"] = persona_id
    names = (listed(rumour.senders), rumour.listener, rumour.persona)
    sender, listener, persona = (shortened(name, LONGEST_NAME) for name in names)
    which = f"{sender} → {listener} ({persona}, {duration(rumour.arrives - clock)})"
    actions = (Action(verb, {"persona": rumour.persona}, ids=ids) for verb in (stop, hurry))
    return [context.one_use_button(f"{action.declared.name.capitalize()} {which}", action) for action in actions]


def _cut_short(page: Page, buttons: Sequence[ChatButton] = ()) -> list[ChatMessage]:
    said = messages(page, buttons[:MOST_BUTTONS])
    if len(said) <= MOST_MESSAGES:
        return said
    cut = line("Some of that is left out, as too long for Discord. Ask about fewer, or see the GM screen.", "note")
    end = [message for message in said if message.buttons] or said[-1:]
    return said[: MOST_MESSAGES - 1 - len(end)] + messages([cut]) + end


def link(context: Context, sent: Invocation) -> list[ChatMessage]:
    return messages(_link(context, **sent.given) + _inbox_note(context, sent.user))


def _link(context: Context, player: str, user: User | None = None) -> Page:
    campaign = context.campaign
    seat = campaign.seat(campaign.view(player).player)  # the view refuses a name that is no player's
    if seat.id is None:
        raise Refusal("That player has just been renamed or removed. Try again.", "player")
    view = seat.view()
    before = campaign.doors.players(LINKS).get(str(user and user.id), seat.id)
    if user is None:
        campaign.doors.admit(LINKS, {seat.id: None})
        return [line(f"{view.player} is no longer linked.", "strong")]
    # Their past is in /view and must not arrive as a flood, but a roll that is waiting should.
    offers = {offer.number for offer in view.offers}
    waiting = [notice.number - 1 for notice in view.notices if notice.offer in offers]
    heard = min(waiting, default=view.notices[-1].number if view.notices else 0)
    context.post.start(user.id, heard, context.gms)
    campaign.doors.admit(LINKS, {seat.id: str(user.id)})
    page: Page = [line(f"{user.name} is now {view.player}, and can see all that {view.player} was told.", "strong")]
    if before != seat.id:
        page.append(line(f"They were {name_of(campaign, before)}, who now has no link.", "note"))
    return page


def _inbox_note(context: Context, gm: int) -> Page:
    waiting = len(context.post.by_players(gm))
    return [line(f"{count(waiting, 'message')} from players waiting in /inbox.", "note")] if waiting else []


def _unlinked_notes(campaign: Campaign, given: dict[str, Any], answer: object = None) -> Page:
    linked = set(map(fold, campaign.doors.keys(LINKS).values()))
    unlinked = [player for player in _addressed(campaign, given, answer) if fold(player) not in linked]
    return [line(f"{player} has no link, and so hears nothing on Discord.", "note") for player in unlinked]


def _addressed(campaign: Campaign, given: dict[str, Any], answer: object) -> list[str]:
    """The players to whom a command sent a message or a roll."""
    if isinstance(answer, Told) and answer.players:
        return answer.players
    named = given.get("offer") or given.get("player")
    if named or not isinstance(answer, Done):
        return [named] if named else []
    heard = {player: campaign.heard(player, answer.number, answer.number) for player in campaign.players()}
    return [player for player, notices in heard.items() if any(notice.kind == "offered" for notice in notices)]
