"""Le Truc's optional rules, each in a sentence."""

SWITCH_HELP = {
    "alternate_raises": "Nobody may bet twice running.",
    "doubling": "A raise doubles the stake.",
    "spoiler_leads": "Whoever spoils a trick leads to the next.",
    "non_dealer_wins_ties": "Three spoilt tricks go to the non-dealer.",
    "sixes": "The pack has sixes in place of eights.",
}
