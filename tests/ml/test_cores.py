import threading
import time
from contextlib import contextmanager
from contextvars import copy_context

import numpy as np
import pytest
from scipy.special import expit

from earlybell.running.machine import Cores
from earlybell_ml.cores import side_by_side, spare_core
from earlybell_ml.evaluation import Blend


def most_at_once(borrow):
    running, peaks = set(), []

    def job():
        running.add(threading.get_ident())
        time.sleep(0.2)
        peaks.append(len(running))
        running.remove(threading.get_ident())

    context = copy_context()
    context.run(spare_core.set, borrow)
    context.run(side_by_side, dict.fromkeys(range(4), job))
    return max(peaks)


def test_jobs_use_only_the_cores_that_other_tasks_leave_free(tmp_path, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 8)
    cores = Cores(tmp_path, 3)
    with cores.spare() as own, cores.spare() as anothers:
        assert (own, anothers, most_at_once(cores.spare)) == (True, True, 2)
        with cores.spare():
            assert most_at_once(cores.spare) == 1


def test_results_keep_their_order_and_an_error_on_any_thread_is_raised():
    @contextmanager
    def always():
        yield True

    def after(seconds, value):
        return lambda: time.sleep(seconds) or 1 / value

    context = copy_context()
    context.run(spare_core.set, always)
    assert list(context.run(side_by_side, {"a": after(0, 1), "b": after(0.2, 2)}).items()) == [("a", 1), ("b", 0.5)]
    with pytest.raises(ZeroDivisionError):
        context.run(side_by_side, {"a": after(0, 0), "b": after(0.2, 2)})


@pytest.mark.parametrize(("noise", "is_kept"), [(1.5, False), (0.5, True)])
def test_a_costly_candidate_must_earn_more_weight(noise, is_kept):
    random = np.random.default_rng(0)
    truth, errors = random.normal(0, 1.5, 20_000), random.normal(size=(2, 20_000))
    y = random.random(20_000) < expit(truth)
    scores = {"quick": expit(truth + 0.5 * errors[0]), "slow": expit(truth + noise * errors[1])}
    assert "slow" in Blend().weigh(scores, y).weights_
    assert ("slow" in Blend().weigh(scores, y, costly=["slow"]).weights_) == is_kept
