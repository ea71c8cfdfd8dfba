"""Compute a bluffing policy, and see how it changes against a timid opponent."""

from cardsolve import truc

solution = truc.solution_at((10, 10))
habit = "concedes to any raise without a 7 or an 8"
timid = truc.exploit(solution, habit, seat="dealer", changes=0)
print(f"A timid dealer gives away {timid.gain:.2%} of a game in this round.")
print(f"Playing to exploit him risks {timid.risk:.2%} against a perfect one.\n")

print("The non-dealer's bluffs in 100 rounds")
for normal, greedy in zip(truc.betting(solution), truc.betting(timid.solution), strict=True):
    if normal.seat == "non-dealer":
        print(
            f"trick {normal.trick}: {100 * normal.bluffs:4.1f} at equilibrium, "
            f"{100 * greedy.bluffs:4.1f} against the timid dealer"
        )
