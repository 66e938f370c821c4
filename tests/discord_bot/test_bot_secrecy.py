import re
from functools import partial

import pytest
from games import SAMPLED

from guiser.conformance.twins import compare
from guiser.discord import players
from guiser.discord.messages import messages
from guiser.wording.reports import report_page

GM, SAM, STRANGER = 1, 2, 3


def everything_sent(bot, campaign):
    """To Sam, a stranger or the server. The stand-in itself fails on anything that a channel could see."""
    campaign.doors.admit("discord", {"Sam": str(SAM)})
    campaign.tell("Sam", "The story so far.")
    with bot(campaign) as discord:
        discord.received(SAM, "The story so far.")
        seen = [discord.commands]
        discord.command(GM, "meet", wearer="Spy", observers="gate", again=True)
        for who in (SAM, STRANGER):
            seen += [discord.command(who, "status"), discord.complete(who, "meet", "observers")]
            seen += [discord.complete(who, "ask", "character"), view := discord.command(who, "view")]
            seen += [discord.command(who, "ask", character=name, persona="Duke") for name in ("Baron", "Duke", "Spy")]
            seen += [discord.command(who, "observe", character=name, whom="Mole") for name in ("Mole", "Lookout")]
            seen += [discord.press(who, button) for button in [*view["buttons"], "press:1"]]
        campaign.tell("Sam", "The end.")
        discord.received(SAM, "The end.")
    private = {who: messages for who, messages in discord.private.items() if who != GM}
    return re.sub("press:[0-9a-f]{32}", "a button", repr([seen, private]))  # each campaign's ids are random


@pytest.mark.parametrize("system", SAMPLED)
def test_campaigns_that_differ_only_in_secrets_look_the_same(twins, bot, system):
    compare(*twins(system), partial(everything_sent, bot))


def test_a_leak_planted_in_the_answer_to_a_press_is_caught(twins, bot, monkeypatch):
    def leaking(campaign):
        monkeypatch.setattr(players, "_receipt", lambda seat: messages(report_page(campaign.log(1)[0].report)))
        return everything_sent(bot, campaign)

    with pytest.raises(AssertionError, match="a secret reached the player"):
        compare(*twins("savage"), leaking)
