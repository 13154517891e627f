"""Replacing a file shows its contents to nobody new, and leaves nothing behind."""

import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from orangecontrib.weightedbayes.common import writing
from orangecontrib.weightedbayes.common.writing import replacing

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows has other rights and signals.")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def write(path):
    with replacing(path) as temporary:
        temporary.write_text("new", "utf-8")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "scores.csv").write_text("old", "utf-8")
    return tmp_path / "scores.csv"


@pytest.mark.parametrize("wanted", [0o600, 0o640, 0o664])
def test_the_temporary_file_is_private_from_its_first_byte(old, wanted):
    old.chmod(wanted)
    with replacing(old) as temporary:
        assert mode(temporary) == 0o600 and temporary.read_text("utf-8") == ""
        temporary.write_text("new", "utf-8")
        assert mode(temporary) == 0o600
    assert mode(old) == wanted and old.read_text("utf-8") == "new"


def test_a_new_file_has_the_usual_rights(old):
    write(old.with_name("new.csv"))
    assert mode(old.with_name("new.csv")) == mode(old)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="Only root gives files away.")
def test_a_groups_rights_pass_to_no_other_group(old, monkeypatch):
    os.chown(old, 1234, 5678)
    old.chmod(0o640)
    write(old)
    assert (old.stat().st_uid, old.stat().st_gid, mode(old)) == (1234, 5678, 0o640)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse)
    write(old)
    assert mode(old) == 0o600


def test_a_pipe_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with ThreadPoolExecutor(1) as pool:
        read = pool.submit(pipe.read_text)
        write(pipe)
    assert read.result() == "new" and pipe.is_fifo()


def test_another_thread_can_write_and_no_handler_stays(old):
    before = signal.getsignal(signal.SIGTERM)
    write(old)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(write, old.with_name("other.csv")).result()
    assert signal.getsignal(signal.SIGTERM) == before
    assert [file.read_text("utf-8") for file in old.parent.iterdir()] == ["new", "new"]


def interrupted(path, action, handler="signal.SIG_DFL"):
    """Do something in the middle of writing. Return the exit status, and what the folder holds."""
    script = f"""
import os, runpy, signal, sys
for number in signal.SIGTERM, signal.SIGHUP:
    signal.signal(number, {handler})
module = runpy.run_path({writing.__file__!r})
with module["replacing"]({str(path)!r}) as temporary:
    temporary.write_text("new")
    {action}
"""
    status = subprocess.run([sys.executable, "-c", script]).returncode
    return status, [file.read_text("utf-8") for file in path.parent.iterdir()]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_program_and_leaves_only_the_old_file(old, name):
    assert interrupted(old, f"signal.raise_signal(signal.{name})") == (
        -getattr(signal, name),
        ["old"],
    )


def test_a_programs_own_answer_to_a_signal_stands(old):
    hang_up = "signal.raise_signal(signal.SIGHUP)"
    assert interrupted(old, hang_up, "lambda *_: sys.exit(7)") == (7, ["old"])
    assert interrupted(old, hang_up, "signal.SIG_IGN") == (0, ["new"])  # as under nohup


def test_the_end_of_a_forked_worker_does_not_take_the_file(old):
    action = "os.wait() if os.fork() else signal.raise_signal(signal.SIGTERM)"
    assert interrupted(old, action) == (0, ["new"])
