"""The play of hidden cards, solved by CFR.

Each seat has a public *range*: the hands that it may hold, with their chances. `game` turns a
position and its ranges into a game in sequence form, whose lines `tree` grows. `cfr` solves it, and
`line` solves again at every card, carrying the ranges along.
"""
