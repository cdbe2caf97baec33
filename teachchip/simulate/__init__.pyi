from .catalogue import bundled_scenarios, load_scenario
from .experiment import Experiment, simulate_experiment
from .scenario import Scenario
from .truth import Truth, read_truth

__all__ = [
    "Experiment",
    "Scenario",
    "Truth",
    "bundled_scenarios",
    "load_scenario",
    "read_truth",
    "simulate_experiment",
]
