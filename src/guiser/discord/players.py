"""What a player's commands and buttons do. All of it comes from their own seat."""

from msgspec.structs import replace

from guiser import limits
from guiser.campaign.seat import Seat
from guiser.discord.buttons import roll_buttons, with_offers
from guiser.discord.context import Context, Invocation
from guiser.discord.messages import ChatMessage, messages
from guiser.discord.post import RECEIPTS, as_player
from guiser.errors import Refusal
from guiser.text import listed
from guiser.wording.page import line
from guiser.wording.players import notice_lines, view_page

NOTICES_A_PAGE = 15


def view(context: Context, sent: Invocation) -> list[ChatMessage]:
    player = context.player_of(sent.user)
    view = context.campaign.seat(player).view()
    reader = as_player(sent.user)
    page = sent.given.get("page", 1)
    end = len(view.notices) - (page - 1) * NOTICES_A_PAGE
    past_the_oldest = page > 1 and end <= 0
    if page < 1 or past_the_oldest:
        raise Refusal("There is no such page. Page 1 is the newest.")
    earlier = [line(f"Earlier messages are on page {page + 1}.", "quiet")] if end > NOTICES_A_PAGE else []
    # It counts as fetched only if nothing unheard is left on an earlier page.
    heard = context.post.marked(reader)
    unheard = sum(notice.number > heard for notice in view.notices)
    fetched = {reader: view.notices[-1].number} if page == 1 and 0 < unheard <= NOTICES_A_PAGE else None
    shown = view_page(replace(view, notices=view.notices[:end][-NOTICES_A_PAGE:]))
    return with_offers(context.campaign, player, shown + earlier, view.offers, fetched)


def ask(context: Context, sent: Invocation) -> list[ChatMessage]:
    seat = context.seat_of(sent.user)
    seat.ask(**sent.given)
    return _receipt(seat)


def observe(context: Context, sent: Invocation) -> list[ChatMessage]:
    seat = context.seat_of(sent.user)
    seat.study(**sent.given)
    return _receipt(seat)


def press(context: Context, sent: Invocation) -> list[ChatMessage]:
    player = context.player_of(sent.user)
    seat = context.campaign.seat(player)
    for button, offer in roll_buttons(context.campaign, player, seat.view().offers).items():
        if button.id == sent.given["button"]:
            seat.press(offer.number)
            return _receipt(seat)
    raise Refusal("That button no longer rolls anything. Use /view for any roll that is waiting.")


def total(context: Context, sent: Invocation) -> list[ChatMessage]:
    seat = context.seat_of(sent.user)
    wanted = sent.given.get("roll")
    waiting = [offer.number for offer in seat.view().offers if offer.die and wanted in (None, offer.number)]
    if not waiting:
        raise Refusal("No such roll is waiting for your total. Use /view to see what is.")
    if len(waiting) > 1:
        raise Refusal(f"Say which roll it is for: {listed(map(str, waiting), 'or')}.")
    natural = f"n{sent.given['natural']}" if "natural" in sent.given else ""
    try:
        seat.press(waiting[0], f"{sent.given['total']}{natural}")
    except Refusal as refusal:
        if refusal.path != ("total",):
            raise
        most = limits.NUMBER
        raise Refusal(
            f"A total is a whole number from -{most} to {most}, and a natural is a face of your die."
        ) from None
    return _receipt(seat)


def _receipt(seat: Seat) -> list[ChatMessage]:
    return messages(notice_lines(next(notice for notice in reversed(seat.view().notices) if notice.kind in RECEIPTS)))
