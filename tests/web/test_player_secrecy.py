from random import Random

import pytest
from games import SAMPLED

from guiser import systems
from guiser.conformance.twins import compare, played_twins
from guiser.web.routes import player
from guiser.web.routes.streams import Live

HEARTBEAT = ["event: beat", "data:", ""]


def next_event(lines):
    """The lines up to the end of the next event that carries data."""
    event = []
    for line in lines:
        event.append(line)
        if event[-3:] == HEARTBEAT:
            del event[-3:]
        elif not line and any(one.startswith("data") for one in event):
            break
    return event


def every_route(serve):
    """All that Sam can get, by every route, with the secrets going on while the stream is open."""

    def surface(campaign):
        with serve(campaign) as web:
            link, asked = web.site.links()["Sam"], set()

            def get(verb, route, path=None, **body):
                asked.add(route)
                answer = web.request(verb, link + (path or route), **body)
                return (
                    answer.status_code,
                    [pair for pair in answer.headers.items() if pair[0] != "date"],
                    answer.content,
                )

            seen = [get("GET", ""), get("GET", "", "?last=2"), get("GET", "api/view")]
            with web.stream("GET", link + "events") as stream:
                lines = stream.iter_lines()
                seen.append(next_event(lines))
                campaign.knows("Guard 2", "Spy", "close")
                with web.stream("GET", web.gm + "events") as gms:  # wait until the server has noticed
                    next_event(news := gms.iter_lines())
                    campaign.set("Guard 2", tags="watchful")
                    next_event(news)
                campaign.tell("Sam", "A door creaks.")
                seen.append(next_event(lines))
            seen.append(get("POST", "do/ask", data={"character": "Baron", "persona": "Duke"}))
            for name in ("Baron", "Duke", "Guard 1", "Nobody", "Spy", "Spy"):
                seen.append(get("POST", "api/ask", json={"character": name, "persona": "Duke"}))
            seen.append(get("POST", "do/study", data={"character": "Envoy", "whom": "Changeling"}))
            for name in ("Changeling", "Mole", "Lookout", "Lookout"):
                seen.append(get("POST", "api/study", json={"character": name, "whom": "Tinker"}))
            seen.append(get("POST", "do/press/{offer}", f"do/press/{campaign.view('Sam').offers[0].number}"))
            for number in [*(offer.number for offer in campaign.view("Sam").offers), 1, 999]:
                seen.append(get("POST", "api/press/{offer}", f"api/press/{number}"))
        assert asked | {"events"} == {route.path.removeprefix("/p/{key}/") for route in player.router.routes}
        return seen

    return surface


@pytest.mark.parametrize("system", SAMPLED)
def test_campaigns_that_differ_only_in_secrets_look_the_same(twins, serve, system):
    compare(*twins(system), every_route(serve))


@pytest.mark.slow
@pytest.mark.parametrize("system", systems.BUILT_IN)
def test_so_do_those_of_another_random_story(tmp_path, serve, system):
    compare(*played_twins(system, tmp_path, Random(0)), every_route(serve))


def test_a_leak_planted_in_the_stream_is_caught(twins, serve, monkeypatch):
    stream = Live.stream

    def leaky_stream(live, site, sense, say):
        return stream(live, site, sense, lambda: f"{say()}{site.campaign.status()}")

    monkeypatch.setattr(Live, "stream", leaky_stream)
    with pytest.raises(AssertionError, match="a secret reached the player"):
        compare(*twins("freeform"), every_route(serve))


def test_the_stream_is_silent_through_secrets_and_closes_when_revoked(web, nun):
    link = web.site.links()["Sam"]
    with web.stream("GET", link + "events") as sams, web.stream("GET", web.gm + "events") as gms:
        lines, news = sams.iter_lines(), gms.iter_lines()
        next_event(lines), next_event(news)
        nun.meet("Ann", "Tom", dice="1")
        next_event(news)
        web.site.revoke(link)
        assert next_event(lines) == ["event: closed", "data:", ""]
        assert list(lines) == []
    assert web.get(link).status_code == 404
    assert web.get(web.site.links()["Sam"]).status_code == 200


def test_trouble_with_the_file_tells_a_player_nothing(web, nun):
    link = web.site.links()["Sam"]
    nun.path.chmod(0o444)
    answer = web.post(link + "api/ask", json={"character": "Ann", "persona": "Maid"})
    assert answer.status_code == 422
    assert nun.path.name not in answer.text
