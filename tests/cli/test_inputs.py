"""Made-up files with the faults, or the shapes, of those that people bring."""

import csv
import random
from pathlib import Path

import pytest

from tests.cli.loading import load

INPUTS = Path(__file__).parent / "inputs"

pytestmark = pytest.mark.usefixtures("two_folds")


def domain_of(path, **choices):
    return load(Path(path), **choices).data.domain


def write(header, row, n_rows=400):
    with open("t.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(), *map(row, range(n_rows))])
    return "t.csv"


@pytest.mark.parametrize(
    "name, warning",
    [
        ("id-digits-letters.csv", "has its own value: 'parcel'"),
        ("banded-years.csv", ""),
        ("parcels.data", ""),
        ("mixed-quotes.csv", ""),
        ("class-first.csv", "'fragile'. Did you mean --target Class?"),
        ("labels-first.arff", "says that 'late', 'damaged' are labels"),
    ],
)
def test_what_is_said(run, name, warning):
    done = run("weights", INPUTS / name)
    assert done.status == 0 and done.rows("km")
    assert warning in done.err and done.err.count("\n") == bool(warning)


def test_what_is_read():
    assert len(domain_of(INPUTS / "banded-years.csv")["van age"].values) == 8
    assert domain_of(INPUTS / "dates-day-first.csv")["planted"].is_time
    depot = domain_of(INPUTS / "mixed-quotes.csv", target="outcome")["depot"]
    assert depot.values == ("north gate", "south, yard")


@pytest.mark.parametrize("prefix", ["", "D#"])
def test_na_among_codes_or_in_a_declared_column_is_a_category(run, prefix):
    Path("t.csv").write_text(prefix + (INPUTS / "na-category.csv").read_text("utf-8"), "utf-8")
    assert run("weights", "t.csv").row("Weighted naive Bayes") == ["100.0%"]


def test_an_accuracy_that_guessing_reaches(run):
    done = run("weights", INPUTS / "no-signal.csv")
    assert done.row("Always the commonest class") == done.row("Weighted naive Bayes") == ["88.5%"]


def test_a_passenger_list(run):
    draw = random.Random(0)

    def row(i):
        ticket = draw.choice(["", "", "", "PC ", "A/5 "]) + str(draw.randrange(1000, 400_000))
        age = draw.choice(["", 0.75, *range(1, 9)])
        cabin = draw.choice(["", "", f"C{draw.randrange(300)}"])
        port = draw.choice("SCQ") * bool(i % 99)
        return [i + 1, i % 2, f'Doe, Mr. "Jo" {i}', "fm"[i % 2], age, ticket, cabin, port]

    name = write("PassengerId Survived Name Sex Age Ticket Cabin Embarked", row, 900)
    assert "Did you mean --target Survived?" in run("weights", name).err
    done = run("weights", name, "--target", "survived")
    assert "900 rows" in done.out and done.row("Sex")[0] == "1.000"
    assert "own value: 'PassengerId', 'Name'" in done.err


def test_a_list_of_subscribers(run):
    def row(i):
        total = round(20.35 * (i % 72), 2) or " "
        return [f"{1000 + 7 * i}-{'VHE'[i % 3]}QG", i % 72, total, ["Yes", "No"][i % 72 > 20]]

    name = write("customerID tenure TotalCharges Churn", row)
    done = run("weights", name)
    assert "400 rows, 2 attributes" in done.out and "'customerID'" in done.err
    assert domain_of(name)["TotalCharges"].is_continuous
