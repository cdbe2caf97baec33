"""The tests by name. The first is the default."""

from .classical import sign_test, welch_t, wilcoxon
from .mixed import mixed_model
from .shared_error import compound_error_t, local_z
from .significance import (
    DifferentialMethod,
    f_test,
    fold_change,
    moderated_t,
    moderated_t_with_trend,
    ordinary_t,
    treat,
)

METHODS: dict[str, DifferentialMethod] = {
    "treat": treat,
    "moderated-trend": moderated_t_with_trend,
    "moderated-t": moderated_t,
    "t": ordinary_t,
    "mixed": mixed_model,
    "welch": welch_t,
    "f": f_test,
    "sign": sign_test,
    "wilcoxon": wilcoxon,
    "compound-error": compound_error_t,
    "local-z": local_z,
    "fold-change": fold_change,
}
