"""Naive Bayes for texts, and for counts of their words."""

from collections.abc import Mapping

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Domain, Table, Variable

from ..estimators import TextNB
from ..features import MISSING_LABEL, Word
from ..features.text import all_words
from ..features.tokens import RULE
from .base import BayesLearner
from .converting import WordColumn, series_of
from .schema import text_variables
from .variables import counted_text, table_with


class TextNaiveBayesLearner(BayesLearner):
    """Naive Bayes on the words that a document has, each with a weight.

    Examples
    --------
    >>> from Orange.data import DiscreteVariable, Domain, StringVariable, Table
    >>> domain = Domain([], DiscreteVariable("label", ["ham", "spam"]), [StringVariable("message")])
    >>> rows = [["spam", "win cash"], ["spam", "win now"], ["ham", "see you"], ["ham", "you ok?"]]
    >>> model = TextNaiveBayesLearner()(Table.from_list(domain, rows))
    >>> model.scorecard.predict({"message": "win a prize"}).tolist()
    ['spam']
    """

    name = "text naive bayes"
    _estimator = TextNB

    def score(self, data: Table) -> tuple[np.ndarray, tuple[Variable, ...]]:
        """Return the attributes' weights; for a table from `with_word_counts`, each word's."""
        attributes = data.domain.attributes
        if not any(map(counted_text, attributes)):
            return super().score(data)
        weights = {term.name: term.weight for term in self(data).scorecard.terms}
        return np.array([weights.get(v.name, 0.0) for v in attributes]), attributes


def with_word_counts(data: Table, types: Mapping[str, str] | None = None) -> Table:
    """Add an attribute for each word of the texts, since Orange's widgets need attributes.

    Every word gets one, so no row has a say in what is learnt from the others. The texts stay as
    metas, and the learner chooses its vocabulary from those of its own training rows.
    """
    domain, texts = data.domain, text_variables(data, types, finds_text=True)
    if not texts or any(map(counted_text, domain.attributes)):
        return data
    attributes = [variable for variable in domain.attributes if variable not in texts]
    metas = [*domain.metas, *(variable for variable in texts if variable not in domain.metas)]
    kept = data.transform(Domain(attributes, domain.class_vars, metas))
    blocks = [sp.csr_matrix(kept.X)]
    for text in texts:
        places, counts = all_words(series_of(data, text.name), RULE)
        words = [
            w for w in sorted(places) if w != MISSING_LABEL and f"{text.name}: {w}" not in domain
        ]
        blocks.append(counts[:, np.array([places[word] for word in words], dtype=np.intp)])
        for word in words:
            step = WordColumn(Word(f"{text.name}: {word}", source=text.name, rule=RULE))
            attributes.append(ContinuousVariable(step.feature.name, 0, step, sparse=True))
    others = {name: getattr(kept, name) for name in ("Y", "metas", "W", "ids", "attributes")}
    X = sp.hstack(blocks, format="csr")
    return table_with(Domain(attributes, domain.class_vars, metas), X, **others, name=data.name)
