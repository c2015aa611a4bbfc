"""The pool of workers."""

from multiprocessing import connection

from pipeline.batch import workers


def test_a_pool_never_waits_for_more_pipes_than_windows_can(monkeypatch):
    watched = []

    def wait(pipes, seconds):
        watched.append(len(pipes))
        return connection.wait(pipes, seconds)

    monkeypatch.setattr(workers, "MAX_PIPES_PER_WAIT", 2)
    monkeypatch.setattr(workers, "wait", wait)
    assert list(workers.map_in_order(abs, range(-9, 0), workers=3)) == [9, 8, 7, 6, 5, 4, 3, 2, 1]
    assert max(watched) == 2
