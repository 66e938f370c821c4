"""Carrying private messages. What Discord refuses is never sent any other way: it waits for /view or /inbox."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import NamedTuple

import aiohttp
import discord

from guiser.discord.context import GONE, Context
from guiser.discord.messages import ChatMessage
from guiser.discord.post import LINKS, Failure
from guiser.errors import Refusal

POLL = 0.25
RETRIES = (1, 5, 30, 120)  # seconds between tries, when Discord or the network fails
LONGEST_WAIT = 2  # seconds for which the GM's answer waits to learn whether the command's messages arrived

# By Discord's own code, since the status is 403 on sending but 400 on opening the channel.
_NO_SUCH_USER = "{name} is linked to someone whom Discord cannot reach. Use /link again."
REFUSALS = {
    10013: _NO_SUCH_USER,
    50033: _NO_SUCH_USER,
    50007: "{name} takes no private messages. Tell them to use /view.",
    50278: "Discord says that {name} shares no server with the bot. Once they are on yours, they can use /view.",
}
PASSING = (40003, 40004)  # the bot is opening channels too fast, or sending is turned off for a while
TROUBLE = (Refusal, discord.HTTPException, aiohttp.ClientError, OSError)

log = logging.getLogger(__name__)


class Reader(NamedTuple):
    """A user, as a player or as a GM. Only one round of messages at a time goes to each."""

    user: int
    as_player: bool


class Courier:
    def __init__(self, client: discord.Client, context: Context) -> None:
        self._client = client
        self._context = context
        self._post = context.post
        self._signs: dict[Reader, object] = {}  # how things stood at each one's last round
        self._rounds: dict[Reader, asyncio.Task[None]] = {}
        self._commands: dict[int, discord.Interaction] = {}  # each GM's latest
        self._answering: list[int] = []

    async def run(self) -> None:
        """Until the campaign has gone, which the GM is then told."""
        while not await asyncio.to_thread(self._context.is_gone):
            await self._look()
            with suppress(Refusal):  # the next command will say what is wrong
                await asyncio.to_thread(self._context.campaign.get_ready)
            await asyncio.sleep(POLL)
        for task in self._rounds.values():
            task.cancel()
        for gm in self._context.gms:
            with suppress(*TROUBLE):  # the terminal says so too
                channel = await self._client.create_dm(discord.Object(gm))
                await channel.send(GONE)

    @contextmanager
    def answering(self, command: discord.Interaction) -> Iterator[None]:
        """A GM's own post is held while they are being answered, so that they hear of a failure once."""
        self._answering.append(command.user.id)
        try:
            yield
        finally:
            self._answering.remove(command.user.id)
            self._commands[command.user.id] = command

    @asynccontextmanager
    async def delivering(self) -> AsyncIterator[None]:
        """Ends once what was addressed to players meanwhile has arrived or failed, or has taken too long."""
        earlier = set(self._rounds.values())
        yield
        if await asyncio.to_thread(self._context.is_gone):
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT):
                await self._look()
                started = {task for reader, task in self._rounds.items() if reader.as_player} - earlier
                if started:
                    await asyncio.wait(started)

    async def _look(self) -> None:
        """A player's post is tried only when their own notices change, so its timing tells them nothing."""
        try:
            pulse = await asyncio.to_thread(self._context.campaign.doors.pulse, LINKS)
        except Refusal:  # the file is busy or has moved, and may come back
            return
        for key, player in pulse.keys.items():
            notices = pulse.notices[player]
            deliver = partial(self._to_player, int(key), player, notices)
            self._start(Reader(int(key), as_player=True), (player, notices), deliver)
        for gm in self._context.gms:
            if gm not in self._answering:
                sign = (pulse.entries, pulse.alerts, dict(self._post.failures))
                self._start(Reader(gm, as_player=False), sign, partial(self._to_gm, gm))

    def _start(self, reader: Reader, sign: object, deliver: Callable[[], Coroutine[None, None, None]]) -> None:
        under_way = reader in self._rounds and not self._rounds[reader].done()
        if self._signs.get(reader) != sign and not under_way:
            self._signs[reader] = sign
            self._rounds[reader] = asyncio.create_task(deliver())

    async def _to_player(self, user: int, player: int, notices: int) -> None:
        self._post.failures.pop(user, None)
        for pause in RETRIES:
            try:
                await self._send(user, self._post.for_player)
            except TROUBLE as error:
                log.warning("A private message to user %s could not be sent, and waits in /view (%s).", user, error)
                refusal = _refusal(error)
                self._post.failures[user] = Failure(user, player, notices, refusal)
                if refusal:
                    return
                await asyncio.sleep(pause)
            else:
                self._post.failures.pop(user, None)
                return

    async def _to_gm(self, gm: int) -> None:
        for pause in RETRIES:
            try:
                await self._send(gm, self._post.for_gm)
                return
            except TROUBLE as error:
                log.warning("A private message to the GM could not be sent, and waits in /inbox (%s).", error)
                if _refusal(error):
                    break
                await asyncio.sleep(pause)
        # Point to /inbox once, under their latest command, which Discord lets us answer for 15 minutes.
        command = self._commands.pop(gm, None)
        if command and not command.is_expired():
            with suppress(*TROUBLE):
                await command.followup.send("A private message to you was not delivered. Use /inbox.", ephemeral=True)

    async def _send(self, user: int, waiting: Callable[[int], Iterator[list[ChatMessage]]]) -> None:
        # Looked up afresh each time, since the next may have been undone, fetched or unlinked meanwhile.
        while said := await asyncio.to_thread(lambda: next(waiting(user), None)):
            channel = await self._client.create_dm(discord.Object(user))
            for message in said:
                await channel.send(message.text, view=view_of(message), suppress_embeds=True)
                await self.settle(message)

    async def settle(self, message: ChatMessage) -> None:
        for reader, number in message.settles.items():
            await asyncio.to_thread(self._post.settle, reader, number)


def view_of(message: ChatMessage) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for button in message.buttons:
        view.add_item(discord.ui.Button(label=button.label, style=discord.ButtonStyle.primary, custom_id=button.id))
    view.stop()  # the bot's `on_interaction` answers them, so discord.py need not keep it
    return view


def _refusal(error: Exception) -> str | None:
    """Why trying again will not help, if it will not."""
    if not isinstance(error, discord.HTTPException) or error.code in PASSING:
        return None
    unexplained = f"Discord refused a private message to {{name}}, with its error {error.code}. Tell them to use /view."
    return REFUSALS.get(error.code, unexplained if isinstance(error, discord.Forbidden) else None)
