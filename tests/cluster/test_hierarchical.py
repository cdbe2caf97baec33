import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, is_valid_linkage, linkage

from teachchip import cluster
from teachchip.core import TeachchipError


@given(st.integers(0, 999), st.sampled_from([0, 0.2]))
def test_correlations_agree_with_pandas_pair_by_pair(seed, missing):
    rng = np.random.default_rng(seed)
    profiles = np.where(rng.random((7, 9)) < missing, np.nan, rng.normal(size=(7, 9)))
    profiles[0] = 0.1  # flat
    expected = pd.DataFrame(profiles.T).corr().to_numpy(copy=True)
    expected[0], expected[:, 0] = np.nan, np.nan
    np.testing.assert_allclose(cluster.correlations(profiles), expected, atol=1e-9)


@given(
    st.integers(0, 999),
    st.integers(2, 40) | st.just(300),
    st.sampled_from(["single", "complete", "average", "weighted"]),
)
def test_trees_agree_with_scipy(seed, genes, method):
    profiles = np.random.default_rng(seed).normal(size=(genes, 6))
    ours = cluster.cluster_genes(profiles, method=method).linkage
    assert is_valid_linkage(ours)
    np.testing.assert_allclose(cophenet(ours), cophenet(linkage(profiles, method, "correlation")), atol=1e-12)


@given(st.integers(0, 999))
def test_centroid_linkage_joins_the_best_correlated_means(seed):
    profiles = np.random.default_rng(seed).normal(size=(9, 5))
    tree = cluster.cluster_genes(profiles, method="centroid", steps=True)
    for step, merge in zip(tree.steps, tree.merges, strict=True):
        r = np.corrcoef([profiles[list(genes)].mean(axis=0) for genes in step.clusters])
        assert merge.similarity == pytest.approx(r[np.triu_indices(len(r), 1)].max())


def test_identical_genes_all_join():
    assert [merge.similarity for merge in cluster.cluster_genes([[0, 1, 3]] * 5).merges] == pytest.approx(
        [1] * 4
    )


def test_a_flat_gene_is_refused():
    with pytest.raises(TeachchipError, match="flat"):
        cluster.cluster_genes([[0, 1, 2], [1, 1, 1]])
