"""Metadata and entry points of Orange3-WeightedBayes."""

from pathlib import Path

from setuptools import find_namespace_packages, setup

PACKAGE = "orangecontrib.weightedbayes"

setup(
    name="Orange3-WeightedBayes",
    version="0.1.0",
    description="Weighted, selective and refined naive Bayes for Orange, with ARFF files",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="GPL-3.0-or-later",
    keywords=["orange3 add-on", "naive bayes", "attribute weighting", "arff"],
    python_requires=">=3.11",
    # orangecontrib has no __init__.py: other add-ons share the namespace.
    packages=find_namespace_packages(include=[PACKAGE, f"{PACKAGE}.*"]),
    package_data={"": ["*.svg", "*.ows", "*.tab"]},
    install_requires=["Orange3>=3.40", "AnyQt", "numpy", "scipy", "scikit-learn", "pyqtgraph"],
    extras_require={
        # Orange's installers already hold a Qt binding, so ours is optional.
        "gui": ["PyQt6", "PyQt6-WebEngine"],
        "test": ["PyQt6", "PyQt6-WebEngine", "pytest", "hypothesis"],
    },
    entry_points={
        "console_scripts": [f"weightedbayes = {PACKAGE}.cli:main"],
        "orange3.addon": [f"weightedbayes = {PACKAGE}"],
        "orange.widgets": [f"Weighted Bayes = {PACKAGE}.widgets"],
        "orange.widgets.tutorials": [f"weightedbayes = {PACKAGE}.examples"],
        "orange.canvas.help": [f"html-index = {PACKAGE}.widgets:WIDGET_HELP_PATH"],
    },
)
