"""Analyse a policy with pandas: which leads does the dealer bet against?"""

from cardsolve import truc

policy = truc.solution_at((10, 10)).table().to_pandas()
answers = policy[policy.history.str.len() == 1]
answers = answers.assign(chance=answers.reach * answers.probability)
bets = answers[answers.action.isin(["raise", "reste"])].groupby("history").chance.sum()
print("How often the dealer bets, by the card led")
print((bets / answers.groupby("history").chance.sum()).fillna(0).round(3).to_string())
