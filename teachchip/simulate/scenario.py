"""What a scenario can say. `docs/scenarios.md` explains each setting and its default."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    StringConstraints,
    Tag,
    model_validator,
)

from teachchip.core.errors import did_you_mean
from teachchip.core.settings import Section, merged
from teachchip.core.sizes import parse_size
from teachchip.differential.contrasts import POOL
from teachchip.formats.bundled import bundled
from teachchip.formats.text import read_toml

MOST_GENES = 500_000
MOST_ARRAYS = 1_000


def _is_a_ratio(fold: float) -> float:
    if not 1e-6 <= fold <= 1e6:
        raise ValueError(
            f"{fold:g} is not a ratio from 0.000001 to 1,000,000. Write a fourfold fall as 0.25."
        )
    return fold


Share = Annotated[float, Field(ge=0, le=1)]
Log2Size = Annotated[float, Field(ge=0, le=10)]
Counts = Annotated[float, Field(ge=0, le=65_535)]
Fold = Annotated[float, AfterValidator(_is_a_ratio)]
Side = Annotated[int, Field(ge=1, le=1_000)]
Size = Annotated[
    tuple[Side, Side], BeforeValidator(lambda size: parse_size(size) if isinstance(size, str) else size)
]
Pairs = Annotated[int, Field(ge=2, le=100)]
Several = Annotated[int, Field(ge=0, le=100_000)]
Rate = Annotated[float, Field(ge=0, le=20)]
Power = Annotated[float, Field(gt=0, le=1_000)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

_number_or_table = Discriminator(lambda value: "<table>" if isinstance(value, dict) else "<number>")
FoldByGroup = Annotated[
    Annotated[Fold, Tag("<number>")] | Annotated[dict[str, Fold], Tag("<table>")], _number_or_table
]
CountOrNames = Annotated[
    Annotated[int, Field(ge=0), Tag("<number>")] | Annotated[dict[Label, FoldByGroup], Tag("<table>")],
    _number_or_table,
]


class OwnGenes(Section):
    """An instructor's table, as ratios to a reference."""

    conditions: list[Label]
    ids: list[Label]
    names: list[str]
    ratios: list[list[Fold]]

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        same_length = len(self.ids) == len(self.names) == len(self.ratios) == len(set(self.ids))
        if not same_length or {len(row) for row in self.ratios} != {len(self.conditions)}:
            raise ValueError("Give each gene an id of its own, a name, and a ratio for every condition.")
        return self


class Genes(Section):
    count: Annotated[int, Field(ge=1, le=MOST_GENES)] | None = None
    table: OwnGenes | None = None
    measurable: bool = True
    abundance: float = Field(default=9.6, ge=0, le=20)
    abundance_sd: Log2Size = 2.0
    abundance_skew: float = Field(default=2.0, ge=-50, le=50)
    silent: Share = 0.1
    biological_sd: Log2Size = 0.15
    biological_sd_spread: float = Field(default=0.4, ge=0, le=2)
    modules: int = Field(default=20, ge=0)
    module_size: int = Field(default=25, ge=1)
    module_sd: Log2Size = 0.15
    in_families: Share = 0.1
    family_size: int = Field(default=3, ge=2, le=100)
    cross_hybridisation: Share = 0.03


class Controls(Section):
    empty: Several = 0
    buffer: Several = 0
    genomic: Several = 0
    foreign: Several = 0
    housekeeping: Several = 0
    dilutions: int = Field(default=0, ge=0, le=20)
    ratios: list[Fold] = Field(default=[], max_length=1_000)
    latin_square: list[Fold] = Field(default=[], max_length=100)


class Changes(Section):
    genes: CountOrNames = 0
    min_fold: float = Field(default=1.5, gt=1)
    max_fold: float = Field(default=10.0, gt=1, le=1e6)
    up: Share = 0.5

    @model_validator(mode="after")
    def _folds_in_order(self) -> Self:
        if self.min_fold > self.max_fold:
            raise ValueError(
                f"min_fold ({self.min_fold:g}) is above max_fold ({self.max_fold:g}). Change one."
            )
        return self


class Pair(Section):
    cy3: str
    cy5: str


class Design(Section):
    kind: Literal["direct", "dye-swap", "reference", "loop", "latin-square", "time-course"] = "direct"
    groups: list[Label] = Field(default=["control", "treated"], min_length=2)
    replicates: int = Field(default=3, ge=1, le=MOST_ARRAYS)
    technical_replicates: int = Field(default=1, ge=1, le=MOST_ARRAYS)
    repeat_from: Literal["extraction", "amplification", "labelling", "hybridisation"] = "labelling"
    times: list[Annotated[float, Field(allow_inf_nan=False)]] = Field(default=[])
    order: Literal["listed", "by-group", "random", "blocked"] = "listed"
    dye_swap: Literal["none", "alternate", "both"] = "none"
    batches: int = Field(default=1, ge=1, le=MOST_ARRAYS)
    arrays: list[Pair] | None = Field(default=None, min_length=1)

    @model_validator(mode="after")
    def _groups_differ(self) -> Self:
        if len({group.casefold() for group in self.groups}) < len(self.groups):
            raise ValueError("Two groups have the same name. Give each its own.")
        if " vs " in self.groups[0]:
            raise ValueError(
                "The baseline's name holds ' vs ', which separates the groups of a contrast. Rename it."
            )
        return self

    @model_validator(mode="after")
    def _is_one_plan(self) -> Self:
        if self.arrays and self.kind != "direct":
            raise ValueError(
                f"The arrays are listed, and kind is '{self.kind}' as well. Remove one of the two."
            )
        if self.times != sorted(set(self.times)):
            raise ValueError("The times do not rise from each group to the next. Put them in order.")
        return self


class Slide(Section):
    blocks: Size | None = None
    spots: Size | None = None
    probes: Literal["cdna", "oligo"] = "cdna"
    copies: int = Field(default=1, ge=1, le=16)
    pitch: float = Field(default=180.0, gt=0, le=10_000)
    diameter: float = Field(default=110.0, gt=0)
    rotation: float = Field(default=0.0, ge=-10, le=10)
    rotation_sd: float = Field(default=0.15, ge=0, le=3)
    block_sd: float = Field(default=15.0, ge=0)
    position_sd: float = Field(default=7.0, ge=0)
    size_sd: float = Field(default=0.1, ge=0, le=0.5)
    shape_sd: float = Field(default=0.04, ge=0, le=0.1)
    pin_size_sd: float = Field(default=0.06, ge=0, le=0.5)
    pin_shape_sd: float = Field(default=0.03, ge=0, le=0.1)
    uneven: float = Field(default=0.12, ge=0, le=0.5)
    print_order: float = Field(default=0.15, ge=0, le=2)

    @model_validator(mode="after")
    def _spots_fit(self) -> Self:
        for name in ("diameter", "block_sd", "position_sd"):
            if getattr(self, name) > self.pitch:
                raise ValueError(
                    f"{name} is more than the pitch of {self.pitch:g} micrometres. Make it smaller."
                )
        return self


class Bias(Section):
    dye_offset: float = Field(default=-0.1, ge=-10, le=10)
    array_sd: Log2Size = 0.1
    intensity: float = Field(default=0.4, ge=-5, le=5)
    intensity_centre: float = Field(default=8.0, ge=0, le=20)
    gene_dye_sd: Log2Size = 0.05
    plate_sd: Log2Size = 0.05
    print_tip_sd: Log2Size = 0.16
    spatial_sd: Log2Size = 0.18
    spatial_range: float = Field(default=2_000.0, ge=100)


class Noise(Section):
    extraction_sd: Log2Size = 0.0
    amplification_sd: Log2Size = 0.0
    labelling_sd: Log2Size = 0.0
    deposit: Log2Size = 0.3
    multiplicative: Log2Size = 0.13
    non_specific: Counts = 45.0
    non_specific_sd: Log2Size = 0.2
    batch_sd: Log2Size = 0.15
    shot: float = Field(default=2.0, ge=0, le=1_000)
    texture: Share = 0.15
    additive: Counts = 20.0
    background_variation: Log2Size = 0.2


class Artefacts(Section):
    doughnuts: Share = 0.2
    pin_marks: Share = 0.25
    comets: Share = 0.002
    merged: Share = 0.001
    missing: Share = 0.01
    dark_holes: Share = 0.002
    haze: Rate = 0.2
    bubbles: Rate = 0.05
    scratches: Rate = 0.1
    fibres: Rate = 0.2
    dust: float = Field(default=25.0, ge=0, le=5_000)


class Scanner(Section):
    channels: Literal[1, 2] = 2
    gain: Power = 1.0
    red_laser: Power = 1.0
    green_laser: Power = 1.0
    red_pmt: Power = 1.0
    green_pmt: Power = 1.0
    rescans: list[Power] = Field(default=[], max_length=4)
    blur: float = Field(default=6.0, ge=0, le=500)
    misregistration_sd: float = Field(default=3.0, ge=0, le=200)
    red_background: Counts = 90.0
    green_background: Counts = 120.0
    pixel_size: float = Field(default=10.0, ge=1, le=80)


class Chip(Section):
    side: int | None = Field(default=None, ge=20, le=2_560)
    pairs: tuple[Pairs, Pairs] = (11, 20)
    efficiency: Power = 0.2
    affinity_sd: Log2Size = 0.6
    mismatch_penalty: Log2Size = 2.3
    likeness_sd: Log2Size = 0.95
    non_specific: Counts = 45.0
    saturation: float = Field(default=16_000.0, ge=100, le=1e9)
    optical: Counts = 45.0
    degradation: Log2Size = 0.6
    array_sd: Log2Size = 0.2
    cell_sd: Log2Size = 0.14
    spatial_sd: Log2Size = 0.05
    blemishes: float = Field(default=1.0, ge=0, le=100)
    bad: Annotated[list[Side], BeforeValidator(lambda bad: [bad] if isinstance(bad, int) else bad)] = Field(
        default=[]
    )
    cell_pixels: int = Field(default=6, ge=4, le=7)
    rotation_sd: float = Field(default=0.2, ge=0, le=2)
    pixel_noise: float = Field(default=0.8, ge=0, le=1_000)


class Scenario(Section):
    """Everything about an experiment but the seed."""

    description: str = ""
    platform: Literal["slide", "genechip"] = "slide"
    quality: Literal["clean", "typical", "rough"] = "typical"
    ideal: bool = False
    genes: Genes = Field(default_factory=Genes)
    changes: Changes = Field(default_factory=Changes)
    controls: Controls = Field(default_factory=Controls)
    design: Design = Field(default_factory=Design)
    slide: Slide = Field(default_factory=Slide)
    bias: Bias = Field(default_factory=Bias)
    noise: Noise = Field(default_factory=Noise)
    artefacts: Artefacts = Field(default_factory=Artefacts)
    scanner: Scanner = Field(default_factory=Scanner)
    chip: Chip = Field(default_factory=Chip)

    @model_validator(mode="before")
    @classmethod
    def _quality_under_the_rest(cls, values: dict[str, Any]) -> dict[str, Any]:
        qualities = read_toml(bundled("datasets") / "qualities.toml")
        return merged(qualities.get(str(values.get("quality")), {}), values)

    @property
    def groups(self) -> list[str]:
        """The baseline, then the others."""
        return ["reference", *self.genes.table.conditions] if self.genes.table else self.design.groups

    @property
    def gene_count(self) -> int:
        return self.genes.count or (len(self.genes.table.ids) if self.genes.table else 2_000)

    @model_validator(mode="after")
    def _names_known_groups(self) -> Self:
        if "reference" in map(str.casefold, self.groups[1:]) and self.genes.table:
            raise ValueError("The table's ratios are to a group called 'reference'. Rename that column.")
        if self.design.times and len(self.design.times) != len(self.groups):
            raise ValueError(f"There are {len(self.groups)} groups. Give design.times one time for each.")
        if self.design.kind == "reference" and POOL in map(str.casefold, self.groups):
            raise ValueError(f"A reference design makes its own '{POOL}'. Rename or remove that group.")
        for gene, folds in self.changes.genes.items() if isinstance(self.changes.genes, dict) else ():
            for group in folds if isinstance(folds, dict) else ():
                if group not in self.groups[1:]:
                    raise ValueError(
                        f"{gene} cannot change in '{group}'. {did_you_mean(group, self.groups[1:])}"
                    )
        return self

    def in_effect(self) -> "Scenario":
        """The scenario with `ideal` applied: nothing is left that could change a ratio."""
        if not self.ideal:
            return self
        harmless = {"intensity_centre", "spatial_range"}
        sections: dict[str, type[Section]] = {"bias": Bias, "noise": Noise, "artefacts": Artefacts}
        off = {
            f"{name}.{key}": 0
            for name, kind in sections.items()
            for key in kind.model_fields.keys() - harmless
        }
        off |= {f"genes.{key}": 0 for key in ("biological_sd", "module_sd", "cross_hybridisation")}
        off |= {f"scanner.{key}": 1 for key in ("red_laser", "green_laser", "red_pmt", "green_pmt")}
        off |= {
            f"chip.{key}": 0
            for key in (
                "non_specific",
                "array_sd",
                "cell_sd",
                "spatial_sd",
                "blemishes",
                "degradation",
                "pixel_noise",
            )
        }
        return Scenario.checked(self.model_dump(), off | {"scanner.misregistration_sd": 0, "scanner.blur": 0})
