"""The two rules without which the program crashes on Windows."""

import threading
import weakref

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

from engine import Dataset, analyse
from engine.base.blocks import WORKERS, in_parallel
from engine.base.threads import blas, start

from ..helpers import low_rank


@pytest.fixture
def blas_threads():
    libraries = ThreadpoolController().select(internal_api="openblas")
    own = [entry["filepath"] for entry in libraries.info() if "numpy" in entry["filepath"]]
    if not own:
        pytest.skip("NumPy has another BLAS here")
    library = libraries.select(filepath=own)
    with library.limit(limits=2):
        yield lambda *_: library.info()[0]["num_threads"]


def test_blas_has_threads_only_while_it_has_one_caller(blas_threads):
    assert set(in_parallel(blas_threads, range(9))) == {1}
    with blas.during("job"):
        assert blas_threads() == 1
        with blas.during("fit"):
            assert blas_threads() == 2
            assert set(in_parallel(blas_threads, range(9))) == {1}
            with blas.during("job"), blas.during("fit"):
                assert blas_threads() == 1
            assert blas_threads() == 2
    assert blas_threads() == 2


def test_the_limit_follows_whichever_thread_comes_or_goes(blas_threads):
    second = blas.during("job")
    with blas.during("job"), blas.during("fit"):
        start(second.__enter__).result()
        assert blas_threads() == 1
        second.__exit__(None, None, None)
        assert blas_threads() == 2


def test_a_fit_beside_another_thread_s_job_is_a_second_caller(blas_threads):
    def fit():
        with blas.during("fit"):
            return blas_threads()

    with blas.during("job"):
        assert start(fit).result() == 1


@pytest.mark.parametrize(("size", "threads"), [(500, 2), (499, 1)])
def test_a_large_eigenproblem_gets_the_cores_when_it_is_alone(
    blas_threads, monkeypatch, size, threads
):
    seen, eigh = [], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda x: seen.append(blas_threads()) or eigh(x))
    with blas.during("job"):
        analyse(Dataset.from_array(low_rank(1000, size)))
    assert seen == [threads]


def test_threads_are_used_again_and_never_end():
    used = set(in_parallel(lambda _: threading.current_thread(), range(2000)))
    assert len(used) <= 4 * (WORKERS + 2) and all(thread.is_alive() for thread in used)


def test_pools_can_be_nested_and_pass_errors_on():
    sums = in_parallel(lambda n: sum(in_parallel(abs, range(n))), range(20))
    assert list(sums) == [n * (n - 1) // 2 for n in range(20)]
    with pytest.raises(ZeroDivisionError):
        list(in_parallel(lambda n: 1 / n, [3, 2, 0, 1]))


def test_an_idle_thread_keeps_no_data_alive():
    values, freed = np.ones(9), threading.Event()
    weakref.finalize(values, freed.set)
    assert start(values.sum).result() == 9
    del values
    assert freed.wait(30)
