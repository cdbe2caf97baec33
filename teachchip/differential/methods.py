"""The tests by name. The first is the default."""

from .classical import sign_test, welch_t, wilcoxon
from .shared_error import compound_error_t, local_z
from .significance import (
    DifferentialMethod,
    f_test,
    fold_change,
    moderated_t,
    moderated_t_with_trend,
    ordinary_t,
)

METHODS: dict[str, DifferentialMethod] = {
    "moderated-trend": moderated_t_with_trend,
    "moderated-t": moderated_t,
    "t": ordinary_t,
    "welch": welch_t,
    "f": f_test,
    "sign": sign_test,
    "wilcoxon": wilcoxon,
    "compound-error": compound_error_t,
    "local-z": local_z,
    "fold-change": fold_change,
}
