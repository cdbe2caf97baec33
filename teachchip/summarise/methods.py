"""From the probes of each set to one value a gene."""

from typing import Protocol

from teachchip.core.chips import Probes
from teachchip.core.expression import Expression
from teachchip.core.methods import choose
from teachchip.core.numerics import Floats
from teachchip.core.samples import Samples

from .li_wong import dchip
from .mismatches import avdiff, mas5
from .robust_average import rma


class SummaryMethod(Protocol):
    def __call__(self, probes: Probes, /) -> Floats:
        """Normalised log2 expression, probe sets × arrays."""


METHODS: dict[str, SummaryMethod] = {"rma": rma, "mas5": mas5, "dchip": dchip, "avdiff": avdiff}


def summarise_probes(
    probes: Probes, samples: Samples | None = None, *, method: str | SummaryMethod = "rma"
) -> Expression:
    values = choose(METHODS, method, "GeneChip summary")(probes)
    return Expression(values, probes.layout.features(), probes.arrays, samples, kind="intensities")
