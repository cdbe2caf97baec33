from .hierarchical import METHODS, Joining, Linkage, cluster_genes, cluster_similarities
from .similarity import PearsonSums, correlations, pearson
from .trees import Merge, Step, Tree

__all__ = [
    "METHODS",
    "Joining",
    "Linkage",
    "Merge",
    "PearsonSums",
    "Step",
    "Tree",
    "cluster_genes",
    "cluster_similarities",
    "correlations",
    "pearson",
]
