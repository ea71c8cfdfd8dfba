"""Ask for the best action in a position, and for the reasons."""

import random

from cardsolve import truc

advice = truc.advise("7 A 9", "K", me=8, opponent=10)
print(advice)
print("This time:", advice.sample(random.Random(1)))

why = truc.explain("7 A 9", "K", me=8, opponent=10)
print(f"You take the round {why.round_chance:.0%} of the time; a bet would be for {why.bet}.")
print("The opponent's likeliest hands:", ", ".join(list(why.opponent)[:3]))
