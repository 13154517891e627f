import re
import shlex
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "doc" / "command-line.md"


def test_the_pages_commands_run_and_print_what_it_shows(run):
    page = PAGE.read_text(encoding="utf-8")
    commands = re.findall(r"```sh\nweightedbayes (.*?)```", page.replace("\\\n", ""), re.DOTALL)
    first, *others = (run(*shlex.split(command)) for command in commands)
    assert first.status == 0 and first.out in page
    assert [(done.status, done.err) for done in others] == [(0, "")] * 2
