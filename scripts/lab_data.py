"""The lab's small tables: Quinlan's weather, and made-up machine parts, seedlings and messages."""

from collections.abc import Sequence

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

N_PARTS = 200
#: The chance that each test tells the truth about a part, independently of the other tests.
RELIABILITY = {"x-ray": 0.85, "ultrasound": 0.8, "dye": 0.8, "balance": 0.75, "looks": 0.7}
N_NOISE, N_COPIES = 100, 40
N_SEEDLINGS, BEST_TEMPERATURE = 800, 20
N_MESSAGES = 300
#: The beginnings, middles and ends of ordinary messages, and then of spam.
PHRASES = (
    (
        "Hi,|Good morning,|Sorry,|Hello again,|By the way,|Thanks,",
        "the train is late.|lunch is at noon.|I left my keys at home.|the lecture has moved.|"
        "are you free tonight?|we won the match.|your book is on my desk.",
        "See you soon.|Call me later.|Talk tomorrow.|Let me know.|I am on my way.",
    ),
    (
        "Congratulations!|Urgent!|Dear customer,|Last chance!|Good news!",
        "you have won a prize.|your free gift is waiting.|your account is locked.|"
        "we offer cheap loans.|claim your cash bonus.|everything is half price.",
        "Call now.|Click the link.|Reply YES to claim.|The offer ends today.|Send your details.",
    ),
)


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
        "weather-new-days.tab": _new_days(),
        "weather-numeric.tab": _numeric_weather(),
        "weather-numeric-new-day.tab": _new_day(),
        "parts.tab": parts([], results[:, :0]),
        "parts-noise.tab": parts(dice, random.randint(6, size=(N_PARTS, N_NOISE))),
        "parts-copies.tab": parts(copies, results[:, -1:].repeat(N_COPIES, axis=1)),
        "seedlings.tab": _seedlings(),
        "messages.tab": _messages(),
    }


def _messages() -> Table:
    """Each message has three parts, and a part is now and then like the other class's."""
    random, rows = np.random.RandomState(0), []
    for is_spam in random.rand(N_MESSAGES) < 0.35:
        kinds = np.where(random.rand(3) < 0.85, is_spam, not is_spam).astype(int)
        parts = [random.choice(PHRASES[kind][i].split("|")) for i, kind in enumerate(kinds)]
        rows.append([int(is_spam), " ".join(parts)])
    domain = Domain([], DiscreteVariable("label", ["ham", "spam"]), [StringVariable("message")])
    return Table.from_list(domain, rows)


def _seedlings() -> Table:
    """Seedlings like mild warmth and long light, and much water in sand but little in clay."""
    random = np.random.RandomState(0)
    temperature, light = random.randint(8, 33, N_SEEDLINGS), random.randint(4, 17, N_SEEDLINGS)
    sand, much_water = np.arange(N_SEEDLINGS) % 2, np.arange(N_SEEDLINGS) // 2 % 2
    log_odds = 1.7 - ((temperature - BEST_TEMPERATURE) / 5.5) ** 2 + 0.2 * (light - 10)
    log_odds += np.where(sand == much_water, 2, -2)
    thrives = random.logistic(size=N_SEEDLINGS) < log_odds
    attributes = [
        ContinuousVariable("temperature", number_of_decimals=0),
        ContinuousVariable("light", number_of_decimals=0),
        DiscreteVariable("soil", ["clay", "sand"]),
        DiscreteVariable("water", ["little", "much"]),
    ]
    domain = Domain(attributes, DiscreteVariable("seedling", ["withers", "thrives"]))
    return Table.from_numpy(domain, np.c_[temperature, light, sand, much_water], thrives * 1.0)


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


def _new_days() -> Table:
    """The book's new day, one with a count of zero, and the first with a missing value."""
    days = "sunny cool high yes ?", "overcast hot high yes ?", "? cool high yes ?"
    return Table.from_list(_weather().domain, [day.split() for day in days])


def _numeric_weather() -> Table:
    """The same days with degrees Fahrenheit and percent, as in Witten and Frank's "Data Mining"."""
    days = _weather()
    outlook, _, _, windy = days.domain.attributes
    numbers = [
        ContinuousVariable(name, number_of_decimals=0) for name in ("temperature", "humidity")
    ]
    X = days.X.copy()
    X[:, 1] = 85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71
    X[:, 2] = 85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91
    return Table.from_numpy(Domain([outlook, *numbers, windy], days.domain.class_var), X, days.Y)


def _new_day() -> Table:
    """The day that the book classifies."""
    return Table.from_list(_numeric_weather().domain, [["sunny", 66, 90, "yes", "?"]])
