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
from threading import Event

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
    stopping = Event()

    async def serve():
        async with client:
            connection = asyncio.create_task(client.start(TOKEN))
            await asyncio.to_thread(stopping.wait)
            # Again and again, since Python 3.11's `wait_for` can lose a cancellation.
            while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks, timeout=0.1)
        return connection

    with ThreadPoolExecutor() as thread:
        serving = thread.submit(asyncio.run, serve())
        try:
            yield
        finally:
            stopping.set()
    assert serving.result().cancelled(), "the bot stopped by itself"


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
        # The stand-in's own server complains if the bot is stopped in the middle of a request.
        assert not [record for record in caplog.records if record.exc_info and record.name != "aiohttp.server"]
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
