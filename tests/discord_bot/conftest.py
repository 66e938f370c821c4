"""The bot, connected to a stand-in for Discord. Its GM is user 1.

Starting Python and discord.py costs more than most tests do, so the bot runs in a thread. `bot_process` runs the real
command, for the tests of how that starts and ends.
"""

import asyncio
import json
import os
import socket
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from standin import TOKEN, StandIn
from yarl import URL

from guiser import Campaign
from guiser.discord.context import Context

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # discord.py imports audioop, for voice
    from guiser.discord.bot import Bot

# The real command, with the library pointed at the stand-in and unable to look up any other host.
LAUNCHER = """
import sys, discord, yarl
from guiser.cli import main
def only_loopback(event, details):
    if event == "socket.getaddrinfo" and details[0] != "127.0.0.1":
        raise OSError("the tests reach nothing but the stand-in")
sys.addaudithook(only_loopback)
discord.http.Route.BASE = "http://{address}/api"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL("ws://{address}/gateway")
main(sys.argv[1:])
"""


def only_loopback(host, *details, look_up=socket.getaddrinfo, **options):
    if host != "127.0.0.1":
        raise OSError("the tests reach nothing but the stand-in")
    return look_up(host, *details, **options)


@contextmanager
def in_a_thread(client):
    async def connect():
        async with client:
            await client.start(TOKEN)

    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    loop = runner.get_loop()
    connection = loop.create_task(connect())
    with ThreadPoolExecutor() as thread:
        thread.submit(runner.run, asyncio.wait([connection]))
        try:
            yield
        finally:
            loop.call_soon_threadsafe(connection.cancel)
    runner.close()
    if not connection.cancelled():
        connection.result()


@pytest.fixture
def bot(monkeypatch, caplog):
    """`with bot(campaign) as discord` gives the stand-in, while a bot serves that campaign."""
    monkeypatch.setattr("socket.getaddrinfo", only_loopback)
    monkeypatch.setattr("guiser.discord.bot.FOLLOW", 0.2)
    monkeypatch.setattr("guiser.discord.courier.POLL", 0.1)

    @contextmanager
    def running(campaign):
        with closing(StandIn()) as discord:
            monkeypatch.setattr("discord.http.Route.BASE", f"http://{discord.address}/api")
            gateway = URL(f"ws://{discord.address}/gateway")
            monkeypatch.setattr("discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY", gateway)
            with in_a_thread(Bot(Context(Campaign(campaign.path), [1]), announce=print)):
                discord.until(lambda: discord.commands)
                yield discord
        assert discord.faults == []
        assert "Traceback" not in caplog.text
        assert TOKEN not in caplog.text

    return running


@pytest.fixture
def bot_process():
    """As `bot`, and the stand-in's `announced` and `process` are the command's first line and its process."""

    @contextmanager
    def running(campaign, token=TOKEN):
        discord = StandIn()
        script = LAUNCHER.format(address=discord.address)
        words = [sys.executable, "-c", script, "discord", "--gm", "1", "--json", "-c", campaign.path]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        with closing(discord), subprocess.Popen(words, env=os.environ | {"DISCORD_TOKEN": token}, **pipes) as process:
            try:
                discord.process = process
                discord.announced = json.loads(process.stdout.readline() or "{}")
                yield discord
            finally:
                process.kill()
                complaints = process.stderr.read()
                print(complaints)
        assert discord.faults == []
        assert "Traceback" not in complaints
        assert token not in complaints

    return running


@pytest.fixture
def discord(nun, bot):
    """Sam is user 2."""
    with bot(nun) as standin:
        standin.command(1, "link", player="Sam", user="2")
        yield standin
