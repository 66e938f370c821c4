"""The server, on 10,000 commands and a cast of 500, with the GM's board and 50 players connected."""

import asyncio
import json
import statistics
import subprocess
import time
from pathlib import Path
from random import Random

import httpx

from bench.campaign import OBSERVERS, WEARERS, growing
from bench.measure import GUISER
from guiser import Campaign

ROUNDS, PLAYERS, PAUSE = 200, 50, 0.25


async def follow(client: httpx.AsyncClient, link: str, heard: asyncio.Queue, *, refetch: bool = False) -> None:
    """As a page does: the GM's fetches the board again at each event, and a player's is sent whole."""
    async with client.stream("GET", link + "events") as stream:
        event = ""
        async for line in stream.aiter_lines():
            event += line
            if not line and event.startswith("data:"):
                if refetch:
                    await asyncio.sleep(0.02)
                    (await client.get(link)).raise_for_status()
                heard.put_nowait((time.perf_counter(), event))
            event = event if line else ""


async def play(links: dict) -> dict[str, list[float]]:
    random, gm, times = Random(1), links["gm_url"], {"roll": [], "player": [], "board": []}
    async with httpx.AsyncClient(timeout=60, limits=httpx.Limits(max_connections=None), trust_env=False) as client:
        heard = {name: asyncio.Queue() for name in ["GM", *links["players"]]}
        pages = [asyncio.create_task(follow(client, link, heard[name])) for name, link in links["players"].items()]
        pages.append(asyncio.create_task(follow(client, gm, heard["GM"], refetch=True)))
        for queue in heard.values():
            await queue.get()
        for round_ in range(ROUNDS):
            number = random.randrange(len(WEARERS))
            meeting = {"observers": random.sample(OBSERVERS, random.randint(1, 5)), "again": "true"}
            command, fields = ("meet", meeting) if round_ % 2 else ("don", {"persona": "Pilgrim"})
            start = time.perf_counter()
            (await client.post(f"{gm}do/{command}", data={"wearer": WEARERS[number], **fields})).raise_for_status()
            times["roll"].append(time.perf_counter() - start)
            if command == "don":
                times["player"].append((await heard[f"Player {number}"].get())[0] - start)
            times["board"].append((await heard["GM"].get())[0] - start)
            await asyncio.sleep(PAUSE * random.random())
        for page in pages:
            page.cancel()
    return times


def run(folder: Path) -> None:
    list(growing(path := folder / "long.guiser", [10_000]))
    campaign = Campaign(path)
    for number, name in enumerate([*WEARERS, *OBSERVERS][:PLAYERS]):
        campaign.set(name, player=f"Player {number}")
    with subprocess.Popen([GUISER, "-c", path, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE) as server:
        try:
            links = json.loads(server.stdout.readline())
            del links["players"]["Sam"]  # who has no character left
            httpx.post(
                links["gm_url"] + "api/odds", json={"wearer": "spies", "observers": OBSERVERS[0]}, trust_env=False
            )
            times = asyncio.run(play(links))
            megabytes = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])) * 1024 / 1e6
        finally:
            server.terminate()
    labels = {
        "roll": ("a roll answered", 50),
        "player": ("a player's page updated", 250),
        "board": ("the board redrawn", 0),
    }
    for key, (label, target) in labels.items():
        median, slow = statistics.median(times[key]) * 1e3, statistics.quantiles(times[key], n=20)[-1] * 1e3
        verdict = f"  target {target} ms: {'met' if slow <= target else 'MISSED'}" if target else ""
        print(f"  {label:<28} median {median:4.0f} ms, 95th percentile {slow:4.0f} ms{verdict}")
    print(f"  memory at the end {megabytes:.0f} MB  target 200 MB: {'met' if megabytes <= 200 else 'MISSED'}")
