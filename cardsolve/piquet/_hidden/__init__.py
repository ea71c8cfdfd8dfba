"""The play of hidden cards, solved by CFR with continual re-solving.

Each seat has a public range: the hands that it may hold, with their chances. At every card,
`abstraction` chooses how much of the rest of the play can be solved. `subgame` and `tree` write
that in sequence form, `cfr` solves it, and `solution` reads off the advice and the next ranges.
`resolving` does so card after card.
"""
