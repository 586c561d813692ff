import h5py
import numpy as np
import pytest

from printer_char.errors import InputError
from printer_char.formats.hdf5_table import TableSpool, open_stored_table
from printer_char.formats.rows import Field

LAB = Field(("LAB_L", "LAB_A", "LAB_B"), 4)
SPECTRUM = Field(("SPECTRAL_NM400", "SPECTRAL_NM410"), 5)
ALPHA = Field(("ALPHA",), 5)


def read(path):
    with path.open("rb") as stream, open_stored_table(stream, path.name) as table:
        return table, list(table.blocks())


def own_file(path, attributes=None, **datasets):
    with h5py.File(path, "w") as file:
        for name, values in datasets.items():
            file.create_dataset(name, data=values, compression="gzip")
        file[next(iter(datasets))].attrs.update(attributes or {})
    return path


def test_a_table_is_plain_datasets_and_comes_back(tmp_path):
    values = np.random.default_rng(0).random((9000, 6))
    ids = [f"ü{row}" for row in range(len(values))]
    tonals = np.full((len(values), 2), 0.07)
    about = {"illuminant": "A"}
    with TableSpool("CK", 100, [SPECTRUM, ALPHA, LAB], ["SAMPLE_ID"], about) as spool:
        for rows in (slice(0, 1), slice(1, 1), slice(1, None)):
            arrays = values[rows, :2], values[rows, 2], values[rows, 3:]
            spool.write({"SAMPLE_ID": ids[rows]}, tonals[rows], arrays)
        spool.save(path := tmp_path / "out.h5")
    with h5py.File(path) as file:
        assert file["tonals"][-1].tolist() == [7, 7]
        assert file["spectra"].dims[1][0][()].tolist() == [400, 410]
        assert (file["alpha"].shape, file["lab"].attrs["illuminant"]) == ((9000,), "A")
        assert list(file["ids"].asstr()) == ids
    table, blocks = read(path)
    assert table.columns == ("C", "K", *SPECTRUM.names, "ALPHA", *LAB.names)
    assert (table.scale, table.about) == (100, about)
    assert [label for labels, _ in blocks for label in labels["SAMPLE_ID"]] == ids
    np.testing.assert_array_equal(np.concatenate([block for _, block in blocks])[:, 2:], values)


@pytest.mark.parametrize("rows", [0, 3])
def test_one_channel_keeps_its_axis(tmp_path, rows):
    with TableSpool("K", 255, [ALPHA]) as spool:
        spool.write({}, np.ones((rows, 1)), [np.ones(rows)])
        spool.save(path := tmp_path / "out.h5")
    with h5py.File(path) as file:
        assert file["tonals"][()].tolist() == [[255]] * rows


def test_a_changed_table_of_ours_is_refused(tmp_path):
    with TableSpool("K", 255, []) as spool:
        spool.write({}, np.ones((2, 1)))
        spool.save(path := tmp_path / "out.h5")
    with h5py.File(path, "r+") as file:
        file["tonals"][0] = 9
    with pytest.raises(InputError, match="was changed or is corrupted: tonals"):
        read(path)


def test_a_users_own_file_needs_only_tonals(tmp_path):
    table, [(labels, values)] = read(own_file(tmp_path / "a.h5", tonals=[[1, 2], [3, 4]]))
    assert (table.columns, table.scale, labels) == (("", ""), 0, {})
    assert values.tolist() == [[1, 2], [3, 4]]
    named = own_file(
        tmp_path / "b.h5", {"full_scale": 255}, tonals=[[1, 2]], channels=["K", "C"], ids=[7]
    )
    table, [(labels, _)] = read(named)
    assert (table.columns, table.scale, labels) == (("K", "C"), 255, {"SAMPLE_ID": ["7"]})


@pytest.mark.parametrize(
    ("datasets", "message"),
    [
        ({"other": [1]}, "no dataset named tonals"),
        ({"tonals": [1, 2]}, r"shape \(rows, channels\)"),
        ({"tonals": np.zeros((4, 50))}, "transpose"),
        ({"tonals": [[1, 2]], "channels": ["C"]}, "channels has 1 names"),
        ({"tonals": [[1, 2]], "ids": ["a", "b"]}, "ids has the shape"),
        ({"tonals": [[1, 2]], "attributes": {"full_scale": "percent"}}, "not a number above 0"),
    ],
)
def test_a_misshapen_file_is_refused(tmp_path, datasets, message):
    with pytest.raises(InputError, match=message):
        read(own_file(tmp_path / "a.h5", **datasets))


def test_a_chunk_that_would_fill_the_memory_is_refused(tmp_path):
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        file.create_dataset("tonals", (10**8, 4), float, chunks=(10**8, 4), compression="gzip")
    with path.open("rb") as stream, pytest.raises(InputError, match="not a plain array"):
        open_stored_table(stream, "a.h5").__enter__()
