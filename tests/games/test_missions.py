import workbench as wb

AYE = ["approve"] * 3 + ["reject"] * 2


def seated(**params):
    """Seats 0 and 1 are the spies."""
    game = wb.load("missions", **params)
    position = game.new().position()
    for seat, agent in enumerate(position["agents"]):
        agent["card"] = ["spy" if seat < 2 else "loyal"]
    return game.new(seed=0, position=position)


def test_spies_know_each_other_and_the_loyal_only_themselves():
    cards = [[agent["card"][0] for agent in seated().view(seat)["agents"]] for seat in (1, 2)]
    assert cards == [["spy", "spy", "loyal", "loyal", "loyal"], [None, None, "loyal", None, None]]


def test_only_a_spy_can_sabotage_and_nobody_sees_who_did():
    match = seated()
    match.apply_all(["send 0, 2", *AYE, "sabotage"])
    assert match.actions() == ["help"]
    match.apply("help")
    assert match.view(3)["sabotages"] == [1, None, None, None, None]
    assert [seen.text for seen in match.observe(3).log if seen.is_action][-2:] == ["makes a secret choice"] * 2


def test_the_last_proposal_goes_with_no_vote():
    match = seated(proposals=2)
    match.apply_all(["send 0, 1", "approve", "approve", "reject", "reject", "reject"])
    assert match.player == 1
    match.apply("send 2, 3")
    assert (match.player, match.actions()) == (2, ["help"])


def test_three_missions_decide_it():
    for deed, winners in (("help", [2, 3, 4]), ("sabotage", [0, 1])):
        match = seated(sizes=(1,) * 5, proposals=1)
        match.apply_all(["send 0", deed] * 3)
        assert match.winners == winners
