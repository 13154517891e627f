"""The command as a program of its own, typed into Command Prompt."""

import subprocess
import sys
from pathlib import Path

import pandas as pd

COMMAND = f'"{sys.executable}" -m orangecontrib.weightedbayes'
PATIENCE = 240  # seconds; reached only if the command hangs


def typed(line):
    done = subprocess.run(f"{COMMAND} {line}", shell=True, capture_output=True, timeout=PATIENCE)
    return done.returncode, done.stderr


def test_redirected_results_and_messages_keep_their_letters(rows):
    assert typed("predict m.json t.csv --keep é 2> log.txt")[0] == 1
    assert "'région'" in Path("log.txt").read_text("utf-8")
    assert typed("fit t.csv --learner compact --out m.json > card.txt")[0] == 0
    assert "km ≥" in Path("card.txt").read_text("utf-8")


def test_redirected_scores_are_those_of_a_file_without_its_mark(rows, run):
    rows.assign(note="two\r\nlines").to_csv("t.csv", index=False)
    assert typed("predict m.json t.csv > piped.csv") == (0, b"")
    assert run("predict", "m.json", "t.csv", "--out", "s.csv").status == 0
    assert Path("s.csv").read_bytes() == "\ufeff".encode() + Path("piped.csv").read_bytes()
    assert pd.read_csv("s.csv")["région"].equals(rows["région"])


def test_a_pattern_is_expanded_whatever_the_case(rows):
    Path("my données").mkdir()
    for name in "a.csv", "B.CSV", "notes.txt":
        rows.to_csv(Path("my données", name), index=False)
    assert typed(r'compare "my données\*.csv" --learners kl --folds 2 --csv c.csv')[0] == 0
    assert set(pd.read_csv("c.csv")["data"]) == {"a", "B"}


def test_a_reader_that_leaves_ends_it_in_silence(rows):
    pd.concat([rows] * 500).to_csv("t.csv", index=False)  # more than a pipe holds
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(f"{COMMAND} predict m.json t.csv", **pipes) as command:
        assert command.stdout.readline().startswith("région,".encode())
        command.stdout.close()
        assert (command.wait(PATIENCE), command.stderr.read()) == (1, b"")
