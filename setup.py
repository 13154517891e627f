"""Metadata and entry points of Orange3-WeightedBayes."""

import runpy
from pathlib import Path

from setuptools import find_namespace_packages, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
PACKAGE = "orangecontrib.weightedbayes"
HELP = f"{PACKAGE}.widgets.help"
# Orange's installers already hold a Qt binding, so ours is optional.
QT = ["PyQt6", "PyQt6-WebEngine"]
PARQUET = ["pyarrow>=14.0.1"]
DELTA = ["deltalake>=1.8", *PARQUET]
DASK = ["dask[dataframe,distributed]>=2025.1", *PARQUET]
TESTING = [
    *DASK,
    *DELTA,
    "duckdb>=1.1",
    "hypothesis",
    "markdown-it-py",
    "openpyxl",
    "polars",
    "psycopg2-binary",
    "PyMySQL",
    "pytest",
    "pytest-xdist",
]


class BuildWithHelp(build_py):
    """Adds the widgets' help, made from doc/. An editable install gets it in the checkout."""

    def run(self) -> None:
        super().run()
        build_help = runpy.run_path(str(ROOT / "scripts" / "build_help.py"))["build_help"]
        build_help(Path(ROOT if self.editable_mode else self.build_lib, *HELP.split(".")))


setup(
    name="Orange3-WeightedBayes",
    version="0.4.0",
    description="Readable classifiers for Orange: weighted, compact, pairwise and text naive Bayes",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="GPL-3.0-or-later",
    keywords=["orange3 add-on", "naive bayes", "attribute weighting", "arff"],
    python_requires=">=3.11",
    # orangecontrib has no __init__.py: other add-ons share the namespace.
    packages=find_namespace_packages(include=[PACKAGE, f"{PACKAGE}.*"], exclude=[f"{HELP}*"]),
    cmdclass={"build_py": BuildWithHelp},
    package_data={"": ["*.svg", "*.html", "*.ows", "*.tab"]},
    # CI runs tests at each floor. None may lie above what Orange's installers ship.
    install_requires=[
        "Orange3>=3.40",
        "AnyQt>=0.2",
        # Orange's installers pin 5. Orange distrusts what later ones detect, and garbles the file.
        "chardet>=5.0,<6",
        "jinja2>=3",
        "matplotlib>=3.7",
        "numpy>=1.26.1",  # the first that opens what NumPy 2 has pickled
        "pandas>=2.2",
        "scikit-learn>=1.5.1",
        "scipy>=1.12",
        "sqlglot>=30.0.2",
        "threadpoolctl>=3.1",
        "xlsxwriter>=3.2.2",
    ],
    extras_require={
        "gui": QT,
        "dask": DASK,
        "delta": DELTA,
        "parquet": PARQUET,
        "test": QT + TESTING,
        "test-without-qt": TESTING,
        "benchmark": ["xgboost>=3", "lightgbm>=4", "catboost>=1.2", "interpret-core>=0.7"],
        "dev": ["ruff", "mypy", "import-linter", "build", "liac-arff"],
    },
    entry_points={
        "console_scripts": [f"weightedbayes = {PACKAGE}.cli:main"],
        "orange3.addon": [f"weightedbayes = {PACKAGE}"],
        "orange.widgets": [f"Weighted Bayes = {PACKAGE}.widgets"],
        "orange.widgets.tutorials": [f"weightedbayes = {PACKAGE}.examples"],
        "orange.canvas.help": [f"html-index = {PACKAGE}.widgets:WIDGET_HELP_PATH"],
    },
)
