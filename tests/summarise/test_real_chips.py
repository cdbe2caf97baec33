import numpy as np
import pandas as pd
import pytest

from teachchip import summarise, workflows
from teachchip.core import FileError, Probes
from teachchip.formats import read_cdf, read_cel


@pytest.fixture(scope="module")
def affy(shared):
    return shared / "real/affy"


def reference(shared, name, layout):
    return pd.read_csv(shared / f"reference/{name}.tsv.gz", sep="\t", index_col=0).loc[layout.probe_sets]


def test_every_form_of_cel_and_cdf_agrees(affy):
    text, binary = read_cdf(affy / "test3/cdf_text/Test3.CDF.gz"), read_cdf(affy / "test3/cdf_xda/Test3.CDF")
    assert list(text.probe_sets) == list(binary.probe_sets) and len(text.sizes) == 345
    np.testing.assert_array_equal([text.pm, text.mm], [binary.pm, binary.mm])
    old, new = (
        read_cel(affy / "test3/cel_v3/Test3-1-121502.CEL.gz"),
        read_cel(affy / "test3/cel_calvin/Test3-1-121502.CEL"),
    )
    np.testing.assert_allclose(old.intensities, new.intensities, atol=0.01)
    assert old.chip_type == new.chip_type == read_cel(affy / "test3/cel_v4/TestA1.CEL").chip_type == "Test3"


def test_rma_is_affys(shared, affy, tmp_path):
    found = workflows.normalise(affy / "test3/cel_calvin", tmp_path, layout=affy / "test3/cdf_xda/Test3.CDF")
    expected = reference(shared, "test3_affy", found.probes.layout)[["rma_1", "rma_2"]]
    np.testing.assert_allclose(found.expression.values, expected, atol=1e-4)


@pytest.mark.parametrize(
    ("cel", "cdf", "name"),
    [
        ("test3/cel_calvin/Test3-1-121502.CEL", "test3/cdf_xda/Test3.CDF", "test3_1"),
        ("test3/cel_v3/Test3-2-121502.CEL.gz", "test3/cdf_text/Test3.CDF.gz", "test3_2"),
        ("hgfocus/HG-Focus-1-121502.CEL", "hgfocus/HG-Focus.CDF.gz", "hgfocus_1"),
    ],
)
def test_mas5_is_the_vendors(shared, affy, cel, cdf, name):
    probes = Probes(read_cdf(affy / cdf), ("chip",), read_cel(affy / cel).intensities.reshape(1, -1))
    vendor = reference(shared, f"{name}_vendor_mas5", probes.layout)
    assert np.corrcoef(summarise.METHODS["mas5"](probes)[:, 0], np.log2(vendor["signal"]))[0, 1] >= 0.9999
    assert np.mean(summarise.detection_calls(summarise.detection_p(probes))[:, 0] == vendor["call"]) >= 0.98


def test_another_chip_type_is_refused_by_name(affy, tmp_path):
    with pytest.raises(FileError, match=r"type 'Test3'.*describes 'HG-Focus'"):
        workflows.normalise(affy / "test3/cel_v4", tmp_path, layout=affy / "hgfocus/HG-Focus.CDF.gz")
    with pytest.raises(FileError, match="needs the CDF of Test3"):
        workflows.normalise(affy / "test3/cel_v4", tmp_path)


@pytest.mark.parametrize("name", ["cel_calvin/Test3-1-121502.CEL", "cel_v4/TestA1.CEL", "cdf_xda/Test3.CDF"])
def test_damaged_real_files_give_a_result_or_our_own_error(affy, tmp_path, name):
    data, rng, path = (affy / "test3" / name).read_bytes(), np.random.default_rng(0), tmp_path / "chip"
    read = read_cdf if "cdf" in name else read_cel
    path.write_bytes(data[: len(data) // 3])
    with pytest.raises(FileError, match="cut short"):
        read(path)
    refused = 0
    for place in [*range(0, 64, 4), *rng.integers(len(data), size=60)]:
        path.write_bytes(data[:place] + b"\x7f\xff\xff\x7f" + data[place + 4 :])
        try:
            read(path)
        except FileError:
            refused += 1
    assert refused >= 3
