"""An open roll is answered with /total."""

GM, SAM = 1, 2


def test_a_player_gives_their_total(new, bot):
    campaign = new("pf2e")
    campaign.add("Mira", player="Sam")
    campaign.add("Page", {"perception": 5})
    campaign.don("Mira")
    with bot(campaign) as discord:
        discord.command(GM, "link", player="Sam", user=str(SAM))
        discord.command(GM, "meet", wearer="Mira", observers="Page", mods="+1d2", offer="Sam", open=True)
        view = discord.command(SAM, "view")["text"]
        assert "/total" in view
        assert "Leave out the 1d2" in view
        assert "whole number" in discord.command(SAM, "total", total=5000)["text"]
        assert "a face of your die" in discord.command(SAM, "total", total=15, natural=0)["text"]
        assert "total of 15" in discord.command(SAM, "total", total=15, natural=1)["text"]
    [check] = campaign.log()[-1].report.checks
    assert check.outcome == "failure"
    assert check.details["total"] == 15 + check.rolls[0].faces[0]
