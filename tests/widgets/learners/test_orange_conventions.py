"""The tests that Orange's own learner widgets pass."""

from Orange.widgets.tests import base

from orangecontrib.weightedbayes.learners import DISCRETIZATIONS, SCALINGS, SCHEMES, SCORINGS
from orangecontrib.weightedbayes.widgets.owcompactnaivebayes import OWCompactNaiveBayes
from orangecontrib.weightedbayes.widgets.owrefinednaivebayes import OWRefinedNaiveBayes
from orangecontrib.weightedbayes.widgets.owselectivenaivebayes import OWSelectiveNaiveBayes
from orangecontrib.weightedbayes.widgets.owtreeaugmentednaivebayes import OWTreeAugmentedNaiveBayes
from orangecontrib.weightedbayes.widgets.owweightednaivebayes import OWWeightedNaiveBayes


class Conventions(base.WidgetLearnerTestMixin):
    def start(self, widget_class, settings=None, **options):
        """`options` holds each drop-down list's values, and None for each spin box."""
        self.widget = self.create_widget(widget_class, {"auto_apply": False, **(settings or {})})
        self.init()
        self.parameters = [
            base.ParameterMapping(
                name, getattr(self.widget.controls, name), values and list(values)
            )
            for name, values in options.items()
        ]


COUNTING = {"discretization": DISCRETIZATIONS, "n_bins": None, "alpha": None}


class TestWeighted(base.WidgetTest, Conventions):
    def setUp(self):
        self.start(OWWeightedNaiveBayes, weighting=SCHEMES, scaling=SCALINGS, **COUNTING)


class TestSelective(base.WidgetTest, Conventions):
    def setUp(self):
        limited = {"limit_attributes": True}
        self.start(
            OWSelectiveNaiveBayes, limited, scoring=SCORINGS, max_attributes=None, **COUNTING
        )


class TestTreeAugmented(base.WidgetTest, Conventions):
    def setUp(self):
        self.start(OWTreeAugmentedNaiveBayes, backoff=None, scaling=("fitted", "none"), **COUNTING)


class TestRefined(base.WidgetTest, Conventions):
    def setUp(self):
        self.start(OWRefinedNaiveBayes, regularization=None)


class TestCompact(base.WidgetTest, Conventions):
    def setUp(self):
        self.start(OWCompactNaiveBayes, max_lines=None, max_conditions=None)
