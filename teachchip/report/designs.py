"""An assessed design, in words and tables."""

import numpy as np
import pandas as pd

from teachchip.core.errors import counted, listing
from teachchip.design.assessment import Assessment


def design_findings(found: Assessment) -> list[str]:
    samples, df = found.samples, found.residual_df
    sentences = [f"{counted(len(samples.arrays), 'array')} and {counted(len(samples.groups), 'group')}."]
    sentences.append(
        f"Biological replicates leave {counted(df, 'residual degree')} of freedom."
        if df
        else "There are no biological replicates, so there will be fold changes but no p-values."
    )
    if samples.sheet is None:
        sentences.append("With no sample sheet, each array counts as holding samples of its own.")
    if samples.terms:
        sentences.append(f"The design allows a term for {' and for '.join(samples.terms)}.")
    return sentences


def variance_table(found: Assessment) -> pd.DataFrame:
    worst = found.losses.max()
    columns = {
        "Contrast": found.variances.index.to_series(),
        "Technical": found.variances["technical"].map("{:.3f}".format),
        "Biological": found.variances["biological"].map("{:.3f}".format),
        "Technical, one array lost": worst.map(lambda v: f"{v:.3f}" if np.isfinite(v) else "no estimate"),
    }
    return pd.DataFrame(columns).reset_index(drop=True)


def cost_of_a_loss(found: Assessment) -> str:
    """What losing an array does at worst, and which arrays those are."""
    rise = (found.losses / found.variances["technical"] - 1).max(axis=1).round(9)
    worst = rise.index[rise == rise.max()]
    which = (
        "any one array"
        if len(worst) == len(rise)
        else f"{'any of ' * (len(worst) > 1)}{listing(worst, most=6)}"
    )
    if np.isinf(rise.max()):
        return f"Losing {which} leaves a contrast with no estimate."
    return f"Losing {which} raises a contrast's technical variance by {rise.max():.0%}."


def power_table(power: pd.DataFrame, *, copies: bool) -> pd.DataFrame:
    headings = {
        "replicates": "Copies" if copies else "Replicates",
        "arrays": "Arrays",
        "contrast": "Contrast",
        "power": "Power",
        "power_twofold": "Twofold+",
        "fdr": "FDR",
    }
    shares = power[["power", "power_twofold", "fdr"]].map("{:.0%}".format, na_action="ignore").fillna("")
    return power.assign(**shares).rename(columns=headings)
