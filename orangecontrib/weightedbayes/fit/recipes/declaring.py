"""A recipe's fields are the one declaration of its learner's and its estimator's arguments."""

from dataclasses import field, fields
from inspect import Parameter, Signature
from typing import Any

#: These follow a learner's own arguments, and Orange's `preprocessors`.
STEERING = ("class_weight", "row_weights", "missing", "monotone")


def keyword(default: Any) -> Any:
    """Declare an argument that can be given only by name."""
    return field(default=default, metadata={"keyword": True})


def parameters_of(recipe: Any, preprocessors: bool = False) -> list[Parameter]:
    """Return a recipe's arguments: its own, those of its bases, the steering ones, the keywords."""
    declared = {f.name: f for f in fields(recipe)}
    nearest = dict.fromkeys(n for kind in recipe.__mro__ for n in vars(kind) if n in declared)
    keywords = [name for name in declared if declared[name].metadata.get("keyword")]
    own = [name for name in nearest if name not in (*STEERING, *keywords)]

    def listed(names: Any, kind: Any = Parameter.POSITIONAL_OR_KEYWORD) -> list[Parameter]:
        found = (declared[name] for name in names if name in declared)
        return [Parameter(f.name, kind, default=f.default, annotation=f.type) for f in found]

    orange = [Parameter("preprocessors", Parameter.POSITIONAL_OR_KEYWORD, default=None)]
    positional = listed(own) + orange * preprocessors + listed(STEERING)
    return positional + listed(keywords, Parameter.KEYWORD_ONLY)


def declare(owner: Any, parameters: list[Parameter]) -> None:
    """Give a class a constructor with these parameters, which hands them to `_set_arguments`.

    The defaults become class attributes, so a pickle from before an argument existed has it too.
    """
    signature = Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *parameters])

    def __init__(self: Any, *args: Any, **keywords: Any) -> None:
        given = signature.bind(self, *args, **keywords)
        given.apply_defaults()
        self._set_arguments({p.name: given.arguments[p.name] for p in parameters})

    __init__.__signature__ = signature  # type: ignore[attr-defined]
    __init__.__qualname__ = f"{owner.__name__}.__init__"
    owner.__init__ = __init__
    for parameter in parameters:
        if not hasattr(owner, parameter.name):
            setattr(owner, parameter.name, parameter.default)
