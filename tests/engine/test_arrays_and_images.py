import gzip
import io
import os
import pickle
import struct
import zipfile
import zlib

import h5py
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy.io import savemat

from engine import DataError, ReadOptions, Settings, analyse, read
from engine.base import memory
from engine.readers import read_like
from engine.readers.formats import delimited
from engine.readers.on_disk import OnDisk
from engine.readers.specimens import SPECIMENS, check_specimen

from ..helpers import DIGITS, command, low_rank, said, write_table

RANDOM = np.random.default_rng(0)
IMAGES = RANDOM.integers(0, 256, (6, 5, 4), np.uint8)
ROWS, LABELS = IMAGES.reshape(6, -1), np.array([3, 1, 3, 1, 7, 7], np.uint8)


def idx(array):
    return struct.pack(f">{array.ndim + 1}I", 0x800 + array.ndim, *array.shape) + array.tobytes()


@pytest.mark.parametrize("name", SPECIMENS)
def test_every_format_gives_the_known_eigenvalues(tmp_path, name):
    check_specimen(name, tmp_path)


@pytest.mark.parametrize(
    ("shape", "image"),
    [((6, 20), None), ((6, 5, 4), (5, 4)), ((6, 5, 4, 1), (5, 4)), ((6, 5, 4, 3), (5, 4, 3))],
)
def test_npy_shapes_in_any_byte_and_memory_order(tmp_path, shape, image):
    x = RANDOM.integers(-999, 999, shape)
    np.save(path := tmp_path / "x.npy", np.asfortranarray(x.astype(">i2")))
    dataset = read(path)
    path.unlink()  # would fail on Windows, were the file still mapped
    assert dataset.image_shape == image
    assert_array_equal(dataset.values, x.reshape(6, -1))


def test_flat_rows_are_images_only_if_they_look_like_it(tmp_path):
    digits = read(DIGITS).values[::50]
    cropped = digits.reshape(-1, 28, 28)[:, 2:26, 2:26].reshape(100, -1) - 0.5
    spectra = np.cumsum(RANDOM.normal(size=(30, 400)), axis=1)
    for x, shape in (
        (digits, (28, 28)),
        (cropped, (24, 24)),
        (spectra, None),
        (low_rank(30, 784), None),
    ):
        np.save(tmp_path / "x.npy", x)
        assert read(tmp_path / "x.npy").image_shape == shape
    labelled = read(
        write_table(tmp_path / "x.csv", None, np.column_stack([np.arange(100) // 10, digits]))
    )
    assert labelled.image_shape == (28, 28) and len(labelled.classes.levels) == 10


def test_idx_finds_its_labels_and_test_set(tmp_path):
    (tmp_path / "train-images.idx3-ubyte").write_bytes(idx(IMAGES))
    (tmp_path / "train-labels-idx1-ubyte.gz").write_bytes(gzip.compress(idx(LABELS)))
    (tmp_path / "t10k-images.idx3-ubyte").write_bytes(idx(IMAGES[:2]))
    dataset = read(tmp_path / "train-images.idx3-ubyte")
    assert dataset.classes.spelled([0, 1, 4]) == ["3", "1", "7"]
    assert_array_equal(dataset.test.values, ROWS[:2])
    with pytest.raises(DataError, match="only labels"):
        read(tmp_path / "train-labels-idx1-ubyte.gz")


@pytest.mark.parametrize("protocol", [0, 2, 4, 5])
@pytest.mark.parametrize("form", [np.asarray, list, np.ndarray.tolist])
def test_a_pickled_dict_of_arrays_or_lists(tmp_path, protocol, form):
    parts = {
        "test_images": IMAGES[:2],
        "test_labels": LABELS[:2],
        "train_images": IMAGES,
        "train_labels": LABELS,
    }
    (path := tmp_path / "d.pkl").write_bytes(
        pickle.dumps({k: form(v) for k, v in parts.items()}, protocol)
    )
    dataset = read(path)
    assert_array_equal(dataset.values, ROWS)
    assert (dataset.image_shape, dataset.classes.levels) == ((5, 4), ("1", "3", "7"))
    assert dataset.test.classes.spelled([0, 1]) == ["3", "1"]


def test_pickles_in_the_mnist_and_cifar_layouts(tmp_path):
    pairs = ((ROWS / 255, LABELS), (ROWS[:3] / 255, LABELS[:3]), (ROWS[:2] / 255, LABELS[:2]))
    (path := tmp_path / "mnist.pkl.gz").write_bytes(gzip.compress(pickle.dumps(pairs, 2)))
    assert (len(read(path).values), len(read(path).test.values)) == (6, 2)
    colour = np.cumsum(RANDOM.integers(0, 4, (6, 32, 32, 3)), axis=1).astype(np.uint8) + np.uint8(
        [0, 50, 100]
    )
    batch = {b"data": np.moveaxis(colour, 3, 1).reshape(6, -1), b"labels": LABELS.tolist()}
    (path := tmp_path / "data_batch_1").write_bytes(pickle.dumps(batch, 2))
    assert_array_equal(read(path).values.reshape(6, 32, 32, 3), colour)


@pytest.mark.parametrize("name", ["x.pkl", "x.npy", "x.npz"])
def test_opening_a_file_never_runs_its_code(tmp_path, name):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    path, trap = tmp_path / name, np.array([Trap()])
    path.write_bytes(pickle.dumps(trap)) if name == "x.pkl" else (
        np.save if name == "x.npy" else np.savez
    )(path, trap)
    with pytest.raises(DataError, match="never runs code"):
        read(path)
    assert not (tmp_path / "sprung").exists()


def test_another_array_can_be_chosen(tmp_path):
    np.savez(
        path := tmp_path / "a.npz",
        raw=low_rank(6, 9),
        small=ROWS[:, :3],
        y=np.eye(3)[[0, 1, 2, 0, 1, 2]],
    )
    assert "also has small" in said(read(path)) and read(path).classes.spelled([1]) == ["1"]
    assert_array_equal(read(path, ReadOptions(part="small")).values, ROWS[:, :3])
    with pytest.raises(DataError, match="It has raw, small"):
        read(path, ReadOptions(part="other"))


def test_matlab_cubes_stacks_and_cell_arrays(tmp_path):
    cube = RANDOM.random((5, 4, 12))
    savemat(
        path := tmp_path / "m.mat",
        {
            "cube": cube,
            "wavelengths": 400 + 10 * np.arange(12),
            "gt": np.arange(20).reshape(5, 4) % 3,
        },
    )
    dataset = read(path)
    assert_array_equal(dataset.values, cube.reshape(20, 12))
    assert (dataset.map_shape, dataset.axis[1], dataset.classes.levels) == (
        (5, 4),
        410,
        ("0", "1", "2"),
    )
    savemat(path, {"faces": np.moveaxis(IMAGES, 0, 2), "labels": np.array(list("aabbcc"), object)})
    assert_array_equal(read(path).values, ROWS)
    assert read(path).classes.levels == ("a", "b", "c")


def test_companions_say_which_way_round_an_array_lies(tmp_path):
    savemat(path := tmp_path / "m.mat", {"data": ROWS.T, "label": LABELS})
    assert_array_equal(read(path).values, ROWS)


def test_records_are_a_table(tmp_path):
    np.save(
        path := tmp_path / "r.npy",
        np.rec.fromarrays([ROWS[:, 0], ROWS[:, 1], LABELS], names="Fe,Cu,group"),
    )
    assert (read(path).variable_names, read(path).classes.levels) == (["Fe", "Cu"], ("1", "3", "7"))


def test_folders_called_train_and_test(tmp_path):
    for index, folder in enumerate(
        ["train/a", "train/a", "train/b", "train/b", "test/a", "test/b"]
    ):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        Image.fromarray(IMAGES[index]).save(tmp_path / folder / f"{index}.png")
    dataset = read(tmp_path)
    assert_array_equal(dataset.test.values, ROWS[4:])
    assert dataset.classes.levels == dataset.test.classes.levels == ("a", "b")


def test_hdf5_does_not_read_other_files(tmp_path):
    (secret := tmp_path / "secret").write_bytes(ROWS.tobytes())
    with h5py.File(path := tmp_path / "x.h5", "w") as file:
        file.create_dataset("x", ROWS.shape, "u1", external=[(str(secret), 0, ROWS.size)])
    with pytest.raises(DataError, match="stored in other files"):
        read(path)


@pytest.mark.parametrize("dtype", [">u2", "<f4"])
@pytest.mark.parametrize("options", [{}, {"imagej": True}, {"compression": "zlib"}])
def test_tiff_stacks_keep_their_values(tmp_path, dtype, options):
    stack = (IMAGES * 200.5).astype(dtype)
    tifffile.imwrite(path := tmp_path / "s.tif", stack, photometric="minisblack", **options)
    assert_array_equal(read(path).values, stack.reshape(6, -1))
    assert read(path, ReadOptions(stacking="bands")).map_shape == (5, 4)


def test_a_folder_of_images_by_content_in_natural_order(tmp_path):
    for name, image in zip(
        ["s2/1.png", "s2/2.dat", "s2/10.png", "s10/1.png", "s10/2.png", "s10/3.png"], IMAGES
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.fromarray(image).convert("P" if "10" in name else "L").save(tmp_path / name, "png")
    (tmp_path / "s2/._1.png").write_bytes(b"\0\5\x16\7")
    (tmp_path / "notes.txt").write_text("Taken in May")
    dataset = read(tmp_path)
    assert_array_equal(dataset.values, ROWS)
    assert dataset.classes.levels == ("s2", "s10") and "skipped: notes.txt" in said(dataset)


def test_a_folder_keeps_its_files_apart_from_results_and_takes_one_more(tmp_path):
    for index, image in enumerate(IMAGES):
        Image.fromarray(image).save(tmp_path / f"{index}.png")
    before = read(tmp_path)
    assert not command("run", tmp_path, "--out", tmp_path / "results", "--images").returncode
    assert (read(tmp_path).checksum, len(read(tmp_path).values)) == (before.checksum, 6)
    assert_array_equal(read_like(tmp_path / "4.png", before).values, ROWS[4:5])
    assert (
        "input files"
        in command(
            "run", tmp_path, "--out", tmp_path / "b", "--save", tmp_path / "4.png", "--overwrite"
        ).stderr
    )


def test_deep_images_keep_every_bit(tmp_path):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    deep = RANDOM.integers(0, 4096, (2, 5, 4, 3)).astype(">u2")
    for kind in ("pgm", "png"):
        (tmp_path / kind).mkdir()
    for index, image in enumerate(deep):
        (tmp_path / f"pgm/{index}.pgm").write_bytes(
            b"P5\n# 12 bits\n4 5\n4095\n" + image[..., 0].tobytes()
        )
        lines = zlib.compress(b"".join(b"\0" + line.tobytes() for line in image))
        parts = (
            chunk(b"IHDR", struct.pack(">2I5B", 4, 5, 16, 2, 0, 0, 0))
            + chunk(b"IDAT", lines)
            + chunk(b"IEND", b"")
        )
        (tmp_path / f"png/{index}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + parts)
    assert_array_equal(read(tmp_path / "pgm").values, deep[..., 0].reshape(2, -1))
    assert_array_equal(read(tmp_path / "png").values, deep.reshape(2, -1))


def test_images_of_different_sizes_are_refused_with_an_offer(tmp_path):
    for index, size in enumerate([(8, 6), (8, 6), (6, 8)]):
        Image.new("RGB", size, (200, 10 * index, 0)).save(tmp_path / f"{index}.png")
    with pytest.raises(DataError, match=r"2\.png is 8 high and 6 wide") as refusal:
        read(tmp_path)
    assert read(tmp_path, ReadOptions(**refusal.value.remedy.reread)).image_shape == (6, 8, 3)
    small = read(tmp_path, ReadOptions(resize=(3, 4), grey=True))
    assert small.image_shape == (3, 4) and small.values[:, 0].tolist() == [60, 66, 72]


def test_a_folder_of_spectra(tmp_path):
    x, axis = low_rank(3, 9).round(3), 400.5 + np.arange(9)
    for index, row in enumerate(x):
        lines = [f"{a};{b}".replace(".", ",") for a, b in zip(axis, row)][
            :: -1 if index == 2 else 1
        ]
        (tmp_path / f"{index}.csv").write_text("\n".join(["Scans;16", "nm;A", *lines, "", "End"]))
    assert_array_equal(read(tmp_path).values, x)
    np.savetxt(tmp_path / "other.csv", np.column_stack([axis + 3, x[0]]))
    with pytest.raises(DataError, match=r"other\.csv has 9 points from 403\.5"):
        read(tmp_path)


@pytest.mark.parametrize("name", ["idx", "idx.gz", "npy", "npz", "h5"])
def test_a_header_that_claims_too_much_is_refused(tmp_path, name):
    claim, header, path = (
        struct.pack(">4I", 0x803, 2**31, 999, 999),
        io.BytesIO(),
        tmp_path / f"x.{name}",
    )
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": (10**7, 10**6)}
    )
    path.write_bytes({"idx": claim, "idx.gz": gzip.compress(claim)}.get(name, header.getvalue()))
    if name == "npz":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("x.npy", header.getvalue())
    elif name == "h5":
        with h5py.File(path, "w") as file:
            file.create_dataset("x", (10**7, 10**6), "f8", chunks=(10, 10))
    with pytest.raises(DataError, match=r"promises|claims"):
        read(path)


@pytest.mark.parametrize("name", ["x.npy", "x.npz", "x.h5", "x.tif", "x.csv"])
@pytest.mark.parametrize("shape", [(30_000, 50), (50, 30_000)])
def test_data_beyond_memory_stay_on_disk_and_give_the_same_numbers(
    tmp_path, monkeypatch, name, shape
):
    x, path = low_rank(*shape).round(2), tmp_path / name
    if name == "x.h5":
        with h5py.File(path, "w") as file:
            file["x"] = x
    else:
        writers = {
            "x.npy": np.save,
            "x.npz": np.savez,
            "x.csv": lambda *a: np.savetxt(*a, "%.2f", ","),
            "x.tif": lambda p, x: tifffile.imwrite(p, x.reshape(len(x), 10, -1)),
        }
        writers[name](path, x)
    right = analyse(read(path), Settings(scale="none", max_components=5))
    monkeypatch.setattr(memory, "comfortable", lambda size: size < 3e6)
    monkeypatch.setattr(delimited, "CHUNK", 2**20)
    dataset = read(path)
    assert isinstance(dataset.values, np.memmap | OnDisk)
    assert_allclose(analyse(dataset, right.settings).scores(), right.scores(), atol=1e-9)
