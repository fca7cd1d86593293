import json
import os
import signal
import subprocess
import sys
import threading
import time

import mexly
import pytest
from distributed import Client, LocalCluster

TRIPLES = "subtraction:{a},{b},{c}"


def triples(most):
    return {"a": range(1, most + 1), "b": f"a+1..{most}", "c": f"b+1..{most}"}


def test_rows_are_in_order_with_integers():
    rows = mexly.sweep(TRIPLES, triples(7))
    assert len(rows) == 35
    assert (rows[0]["game"], rows[0]["period"]) == ("subtraction:1,2,3", 4)
    assert [row["period"] for row in rows if (row["a"], row["b"], row["c"]) == (2, 5, 7)] == [22]


def test_other_questions_and_failures():
    rows = mexly.sweep("subtraction:{k}", {"k": [0, 1, 2]}, solve=5)
    assert [row["outcome"] for row in rows] == [None, "N", "P"]
    assert [bool(row["error"]) for row in rows] == [True, False, False]
    assert [row["p_positions"] for row in mexly.sweep("wythoff", {"a": [1, 2]}, summary_to=3)] == [3, 3]


def test_python_and_the_command_share_a_file(tmp_path):
    path = tmp_path / "rows.jsonl"
    command = [sys.executable, "-m", "mexly", "sweep", TRIPLES, "a=1..5", "b=a+1..5", "c=b+1..5", "-o", path]
    subprocess.run(command, check=True)
    assert mexly.sweep(TRIPLES, triples(6), output=path) == mexly.sweep(TRIPLES, triples(6))
    assert len(path.read_text().splitlines()) == 20
    with pytest.raises(mexly.InputError, match="not a row of this sweep"):
        mexly.sweep(TRIPLES, triples(6), output=path, misere=True)


def test_rows_that_ran_out_of_time_are_tried_again(tmp_path):
    path = tmp_path / "rows.jsonl"
    question = {"game": "wythoff", "ranges": {"a": [1, 2]}, "summary_to": 300}
    assert all(row["error"] for row in mexly.sweep(**question, output=path, limits=mexly.Limits(time=1e-9)))
    assert mexly.sweep(**question, output=path) == mexly.sweep(**question)
    assert [json.loads(line)["error"] for line in path.read_text().splitlines()] == [None, None]


def test_a_cluster_that_loses_a_worker_gives_the_serial_rows(tmp_path):
    path = tmp_path / "rows.jsonl"
    serial = mexly.sweep(TRIPLES, triples(28))
    local = {"host": "127.0.0.1", "processes": True, "dashboard_address": None}
    # Without a dashboard the scheduler still serves its status pages, so those are bound too.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **local) as cluster,
        Client(cluster) as client,
    ):
        victim = next(iter(client.run(os.getpid).values()))
        rows_at_the_kill = []

        def kill_midway():
            while not path.exists() or path.stat().st_size == 0:
                time.sleep(0.002)
            os.kill(victim, signal.SIGKILL)
            rows_at_the_kill.append(len(path.read_bytes().splitlines()))

        killer = threading.Thread(target=kill_midway, daemon=True)
        killer.start()
        rows = mexly.sweep(TRIPLES, triples(28), output=path, client=client)
        killer.join()
    assert 0 < rows_at_the_kill[0] < len(serial)
    assert rows == serial
    assert sorted(json.loads(line)["game"] for line in path.read_text().splitlines()) == sorted(r["game"] for r in rows)
