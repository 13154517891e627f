import re
import shlex
from pathlib import Path

import pytest

DOC = Path(__file__).resolve().parents[2] / "doc"
PAGE = DOC / "command-line.md"
NUMBER = re.compile(r"(\d\.\d+)…?")


def test_the_pages_commands_run_and_print_what_it_shows(run):
    page = PAGE.read_text(encoding="utf-8")
    commands = re.findall(r"```sh\nweightedbayes (.*?)```", page.replace("\\\n", ""), re.DOTALL)
    first, *others = (run(*shlex.split(command)) for command in commands)
    assert first.status == 0 and first.out in page
    assert [(done.status, done.err) for done in others] == [(0, "")] * 6


def test_from_a_csv_to_a_query(run, capsys):
    """Runs the page's blocks in turn. A text block is what the one above it prints."""
    page, printed = (DOC / "deploying.md").read_text(encoding="utf-8"), ""
    blocks = re.findall(r"```(\w+)\n(.*?)```", page.replace("\\\n", ""), re.DOTALL)
    assert [kind for kind, _ in blocks].count("text") == 4
    for kind, block in blocks:
        if kind == "sh":
            runs = [run(*shlex.split(line)[1:]) for line in block.splitlines()]
            assert [(done.status, done.err) for done in runs] == [(0, "")] * len(runs)
            printed = "".join(done.out for done in runs)
        elif kind == "py":
            exec(block, {})
            printed = capsys.readouterr().out
        elif kind == "text":
            text, shown = NUMBER.split(printed.strip()), NUMBER.split(block.strip())
            assert text[::2] == shown[::2]
            assert list(map(float, text[1::2])) == pytest.approx(
                list(map(float, shown[1::2])), abs=0.005
            )
