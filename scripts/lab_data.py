"""The lab's small tables: Quinlan's weather, and made-up inspections of machine parts."""

from collections.abc import Sequence

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table

N_PARTS = 200
#: The chance that each test tells the truth about a part, independently of the other tests.
RELIABILITY = {"x-ray": 0.85, "ultrasound": 0.8, "dye": 0.8, "balance": 0.75, "looks": 0.7}
N_NOISE, N_COPIES = 100, 40


def tables() -> dict[str, Table]:
    """Return the tables by the names of their files."""
    # RandomState's numbers, unlike Generator's, stay the same in every NumPy.
    random = np.random.RandomState(0)
    faulty = np.arange(N_PARTS) % 2
    truthful = random.rand(N_PARTS, len(RELIABILITY)) < list(RELIABILITY.values())
    results = np.where(truthful, faulty[:, None], 1 - faulty[:, None])
    tests = [DiscreteVariable(name, ["pass", "fail"]) for name in RELIABILITY]
    target = DiscreteVariable("part", ["sound", "faulty"])

    def parts(variables: Sequence[DiscreteVariable], columns: np.ndarray) -> Table:
        domain = Domain([*tests, *variables], target)
        return Table.from_numpy(domain, np.hstack([results, columns]), faulty)

    dice = [DiscreteVariable(f"die {i + 1}", list("123456")) for i in range(N_NOISE)]
    copies = [tests[-1].renamed(f"looks, copy {i + 1}") for i in range(N_COPIES)]
    return {
        "weather.tab": _weather(),
        "parts.tab": parts([], results[:, :0]),
        "parts-noise.tab": parts(dice, random.randint(6, size=(N_PARTS, N_NOISE))),
        "parts-copies.tab": parts(copies, results[:, -1:].repeat(N_COPIES, axis=1)),
    }


def _weather() -> Table:
    """The 14 days of Quinlan's "Induction of decision trees", 1986."""
    attributes = [
        DiscreteVariable("outlook", ["sunny", "overcast", "rainy"]),
        DiscreteVariable("temperature", ["hot", "mild", "cool"]),
        DiscreteVariable("humidity", ["high", "normal"]),
        DiscreteVariable("windy", ["no", "yes"]),
    ]
    days = """
        sunny hot high no no
        sunny hot high yes no
        overcast hot high no yes
        rainy mild high no yes
        rainy cool normal no yes
        rainy cool normal yes no
        overcast cool normal yes yes
        sunny mild high no no
        sunny cool normal no yes
        rainy mild normal no yes
        sunny mild normal yes yes
        overcast mild high yes yes
        overcast hot normal no yes
        rainy mild high yes no"""
    domain = Domain(attributes, DiscreteVariable("play", ["yes", "no"]))
    return Table.from_list(domain, [day.split() for day in days.strip().splitlines()])
