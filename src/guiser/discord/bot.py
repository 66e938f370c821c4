"""The connection to Discord. discord.py sees to heartbeats, reconnection and rate limits."""

import asyncio
import inspect
import logging
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any

import aiohttp
import discord
from discord import app_commands

from guiser.discord.commands import Command, Option, User, commands
from guiser.discord.desk import Desk
from guiser.discord.messages import Message
from guiser.discord.post import LINKS
from guiser.errors import Refusal
from guiser.text import fold

POLL = 0.25
PATIENCE = 1.5  # of the 3 seconds that Discord gives an autocomplete, which cannot be deferred
RETRIES = (1, 5, 30, 120)  # seconds between tries, when Discord or the network fails
PRESS = "press:"
TROUBLE = (Refusal, discord.HTTPException, aiohttp.ClientError, OSError)

log = logging.getLogger(__name__)


class Bot(discord.Client):
    def __init__(self, desk: Desk, announce: Callable[[str], None]) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # it never speaks
        super().__init__(intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none())
        self._desk, self._announce = desk, announce
        self._tree = app_commands.CommandTree(self, allowed_installs=app_commands.AppInstallationType(guild=True))
        for command in commands(desk.campaign.rules().info):
            self._tree.add_command(self._slash(command))

    async def setup_hook(self) -> None:
        await self._tree.sync()
        self._courier = asyncio.create_task(self._carry_post())
        self._announce(discord.utils.oauth_url(self.application_id or 0, permissions=discord.Permissions.none()))

    def _slash(self, command: Command) -> app_commands.Command[Any, ..., None]:
        async def run(interaction: discord.Interaction, **options: Any) -> None:
            given = {
                name: User(value.id, value.name) if isinstance(value, discord.User | discord.Member) else value
                for name, value in options.items()
                if value is not None
            }
            await self._answer(
                interaction,
                partial(self._desk.answer, interaction.user.id, command, given, f"discord {interaction.id}"),
            )

        # discord.py reads a command's options from its callback's signature.
        parameter = partial(inspect.Parameter, kind=inspect.Parameter.POSITIONAL_OR_KEYWORD)
        parameters = [
            parameter(
                one.name,
                annotation=discord.User if one.kind is User else one.kind,
                default=inspect.Parameter.empty if one.required else None,
            )
            for one in command.options
        ]
        run.__dict__["__signature__"] = inspect.Signature([parameter("interaction"), *parameters])
        app_commands.describe(**{one.name: one.about for one in command.options})(run)
        slash: app_commands.Command[Any, ..., None] = app_commands.Command(
            name=command.name, description=command.about, callback=run
        )
        for option in command.options:
            if option.suggest or option.own:
                slash.autocomplete(option.name)(self._completer(option))
        return slash

    def _completer(self, option: Option) -> Any:
        async def complete(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
            with suppress(TimeoutError):
                suggesting = asyncio.to_thread(self._desk.suggest, interaction.user.id, option, typed)
                return [
                    app_commands.Choice(name=name, value=name) for name in await asyncio.wait_for(suggesting, PATIENCE)
                ]
            return []

        return complete

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Buttons are known by their id alone, so they still work after a restart."""
        button = str(dict(interaction.data or {}).get("custom_id", ""))
        if button.startswith(PRESS) and (offer := button.removeprefix(PRESS)).isdecimal():
            await self._answer(interaction, partial(self._desk.press, interaction.user.id, int(offer)))

    async def _answer(self, interaction: discord.Interaction, work: Callable[[], list[Message]]) -> None:
        try:
            # Whether an answer is private is settled here, and cannot be changed afterwards.
            await interaction.response.defer(ephemeral=True, thinking=True)
        except discord.HTTPException:  # a repeat, or too late: its sender has seen it fail, so it must not roll
            return
        try:
            said = await asyncio.to_thread(work)
        except Exception:
            log.exception("A command failed")
            said = [Message("Guiser hit a fault. The terminal that runs the bot has the details.")]
        try:
            for place, message in enumerate(said):
                if place:
                    await interaction.followup.send(message.text, ephemeral=True, view=_buttons(message))
                else:
                    await interaction.edit_original_response(content=message.text, view=_buttons(message))
                await self._settle(message)
        except TROUBLE as error:
            log.warning("A command ran, but its answer was lost (%s). See /log before running it again.", error)

    async def _carry_post(self) -> None:
        """A player's post is looked at only when their own notices change, so its timing tells them nothing."""
        desk, looked = self._desk, dict[Hashable, object]()
        rounds: dict[Hashable, asyncio.Task[None]] = {}
        while True:
            with suppress(Refusal):  # the file is busy or has moved, and may come back
                pulse = await asyncio.to_thread(desk.campaign.doors.pulse, LINKS)
                readers = [(int(user), player, pulse.notices.get(fold(player))) for user, player in pulse.keys.items()]
                for user, player, sign in [*readers, *((gm, "", pulse.entries) for gm in desk.gms)]:
                    key = user, player
                    if looked.get(key) != sign and (key not in rounds or rounds[key].done()):
                        looked[key], rounds[key] = sign, asyncio.create_task(self._deliver(user, is_gm=not player))
            await asyncio.sleep(POLL)

    async def _deliver(self, user: int, *, is_gm: bool) -> None:
        """By private message or not at all: what is refused waits for /view or /inbox."""
        waiting = self._desk.post.for_gm if is_gm else self._desk.post.for_player
        for pause in RETRIES:
            try:
                # Looked up afresh each time, since the next may have been undone, fetched or unlinked meanwhile.
                while said := await asyncio.to_thread(lambda: next(waiting(user), None)):
                    channel = await self.create_dm(discord.Object(user))
                    for message in said:
                        await channel.send(message.text, view=_buttons(message), suppress_embeds=True)
                        await self._settle(message)
                    self._desk.shut.discard(user)
                return
            except discord.Forbidden:
                self._desk.shut.add(user)
                return
            except TROUBLE as error:
                log.warning("A private message could not be sent, and is kept (%s).", error)
                await asyncio.sleep(pause)

    async def _settle(self, message: Message) -> None:
        if message.settles:
            await asyncio.to_thread(self._desk.post.settle, *message.settles)


def _buttons(message: Message) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for offer in message.offers:
        label = "Roll" if len(message.offers) == 1 else f"Roll {offer.number}"
        view.add_item(
            discord.ui.Button(label=label, style=discord.ButtonStyle.primary, custom_id=f"{PRESS}{offer.number}")
        )
    view.stop()  # `on_interaction` answers them, so discord.py need not keep it
    return view


def run(desk: Desk, token: str, announce: Callable[[str], None]) -> None:
    async def connected() -> None:
        async with Bot(desk, announce) as bot:
            await bot.start(token)

    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(connected())
    except discord.LoginFailure as error:
        raise Refusal(
            "Discord rejected the bot's token. Reset it on the Bot page of the Developer Portal, and put the new one "
            "in DISCORD_TOKEN."
        ) from error
    except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
        raise Refusal(
            f"The connection to Discord failed ({error}). Check it and DISCORD_TOKEN, and try again."
        ) from error
