"""What every game must satisfy. Each check takes a game's id and an empty folder, and raises if it fails.

@pytest.mark.parametrize("check", guiser.conformance.CHECKS)
def test_conformance(check, tmp_path):
    check("my-game", tmp_path)
"""

from guiser.conformance import play, secrecy

CHECKS = [
    play.describes_itself,
    play.every_option_plays,
    play.typed_dice_replay,
    play.results_stand,
    play.undo_takes_everything_back,
    play.missing_stats_are_named,
    secrecy.working_names_nobody,
    secrecy.secrets_change_nothing,
]
