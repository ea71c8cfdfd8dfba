"""What a reader should know before trusting a piece of advice."""

WHY_REFUSE = (
    "Always refuse, even if agreeing shows more for this hand: a dealer who agrees with bad hands "
    "gives away the good ones. Then play as if nothing had been said."
)
SLIPPED = (
    "The solution (almost) never plays as your opponent has, so this was solved again. It assumes "
    "that he may hold anything, but most of all the hands that could gain by playing so."
)
COARSE = (
    "The solution is too coarse here, so this was solved again. It assumes that your opponent may "
    "hold anything, but most of all the hands that could gain by playing so."
)
ANY_HAND = "This assumes that your opponent plays so with any hand, and plays well from here on."
GIVEN_HANDS = (
    "This assumes that your opponent plays so with just the hands that you gave, and plays well "
    "from here on."
)
OWN_SLIP = "The solution (almost) never plays your hand this way. This makes the best of it."
BLOCKED = (
    "Your own cards rule out the hands that your opponent would play this way, so this assumes "
    "that he holds one of those that come nearest to it."
)
GUESS = (
    "The solution (almost) never comes here, so values rest on a guess at the opponent's hand. "
    "Where the mix passes over a higher value, it does so to stay unexploitable."
)
