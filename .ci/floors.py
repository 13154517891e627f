"""Prints each requirement of the installed add-on, and of its extras for users, at its floor."""

from importlib.metadata import requires

from packaging.requirements import Requirement

EXTRAS = ("", "dask", "delta", "parquet")


def floors() -> set[str]:
    pins = set()
    for requirement in map(Requirement, requires("Orange3-WeightedBayes") or ()):
        marker = requirement.marker
        if marker is None or any(marker.evaluate({"extra": extra}) for extra in EXTRAS):
            (floor,) = (bound.version for bound in requirement.specifier if bound.operator == ">=")
            extras = f"[{','.join(sorted(requirement.extras))}]" if requirement.extras else ""
            pins.add(f"{requirement.name}{extras}=={floor}")
    return pins


if __name__ == "__main__":
    print(*sorted(floors()), sep="\n")
