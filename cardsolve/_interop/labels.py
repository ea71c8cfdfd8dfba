"""Labels from a file or a table may be blank or repeated, and a policy's keys must differ."""

from collections import Counter
from collections.abc import Sequence


def distinct(labels: Sequence[str], numbers: Sequence[object] | None = None) -> tuple[str, ...]:
    """The labels, with its number added to each that needs one. By default those count from 1."""
    counts = Counter(labels)
    if len(counts) == len(labels) and "" not in counts:
        return tuple(labels)
    taken = {label for label, count in counts.items() if label and count == 1}
    keys = []
    for label, number in zip(labels, numbers or range(1, len(labels) + 1), strict=True):
        key = label
        if not label or counts[label] > 1:
            key = f"{label} ({number})" if label else f"{number}"
            while key in taken:
                key += "'"
            taken.add(key)
        keys.append(key)
    return tuple(keys)
