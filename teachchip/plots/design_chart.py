"""A design in plain text: a lane for each group, and a line for each array."""

import numpy as np
import pandas as pd

from teachchip.core.numerics import Integers
from teachchip.core.samples import Samples

_WIDTH = 48  # of all the lanes together


def lanes(samples: Samples) -> Integers:
    """Arrays × channels, Cy3 first: the place of each sample's group among the groups."""
    groups = samples.factor("group")
    return pd.Index(samples.groups).get_indexer(groups.ravel()).reshape(groups.shape)


def design_chart(samples: Samples, *, most: int = 40) -> list[str]:
    """An arrow runs from the group in Cy3 to the group in Cy5. An array with one group is a star.

    >>> swap = pd.DataFrame({"Name": ["a", "b"], "Cy3": ["wt", "mutant"], "Cy5": ["mutant", "wt"]})
    >>> for line in design_chart(Samples(swap)):
    ...     print(line)
       wt      mutant
    a  o------->
    b  <-------o
    """
    groups, names = samples.groups, samples.arrays[:most]
    step = min(max(map(len, groups)) + 2, max(_WIDTH // len(groups), 4))
    margin, batches = max(map(len, names)) + 2, samples.batches()
    lines = [" " * margin + "".join(group[: step - 1].ljust(step) for group in groups)]
    for at, (name, ends, held) in enumerate(zip(names, lanes(samples), samples.hybridised(), strict=False)):
        line, (start, end) = np.array(list(".".ljust(step) * len(groups))), step * ends[[0, -1]]
        line[min(start, end) : max(start, end)] = "-"
        line[start], line[end] = "o", ">" if end > start else "<" if end < start else "*"
        details = [] if samples.sheet is None else [" > ".join(held)]
        details += [] if batches is None else [f"(batch {batches[at]})"]
        lines.append(name.ljust(margin) + "".join(line) + " ".join(details))
    more = [f"and {len(samples.arrays) - most:,} more"] if len(samples.arrays) > most else []
    return [line.rstrip() for line in lines] + more
