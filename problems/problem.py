"""The class that a user extends to add a problem."""

import dataclasses
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from problems import schema
from problems.drawing.picture import MOST_CELLS_SHOWN, Picture
from problems.errors import InputError, brief, unknown
from problems.frozen import Frozen


class Problem(Frozen, ABC):
    """An immutable instance of an optimisation or decision problem.

    To add a problem, make a frozen dataclass of this and write `check`. The rest has defaults.
    With `maximises = True`, more is better. A method `all_witnesses()`, which yields candidates
    valid or not, gives the method `brute`, and a class method `from_text(text)` reads its files. A
    field may have the name of a hook, such as `size`: it is then data like any other field.
    """

    optimises: ClassVar[bool] = True
    maximises: ClassVar[bool] = False  # or `maximizes`
    known_rules: ClassVar[tuple[str, ...]] = ()  # what the field `rules` may hold
    known_features: ClassVar[tuple[str, ...]] = ()
    known_options: ClassVar[tuple[str, ...]] = ()  # the fields that `--option` may set
    families: ClassVar[Mapping[str, Callable[..., Any]]] = {}  # (class, rng, rows, columns)
    search_size: ClassVar[int] = 6  # the most rows and columns that a family is asked for

    rules: frozenset[str] = frozenset()

    @abstractmethod
    def check(self, witness: Any) -> int | None:
        """The objective of a valid witness (None if there is none); raises InvalidWitness."""

    @property
    def features(self) -> frozenset[str]:
        """What this instance has beyond the basic problem. A method must declare each one."""
        return frozenset()

    def parts(self, witness: Any) -> frozenset[Hashable]:
        """The choices that make up a witness. Witnesses with equal parts are one solution."""
        return frozenset([schema.identity(witness)])

    @property
    def size(self) -> int:
        """The number of things, such as items or cities, of which it has most."""
        return schema.size(self)

    @property
    def complexity(self) -> tuple[float, ...]:
        """The strict order that shrinking goes down."""
        return hook(self, "size") if has_own_size(type(self)) else 0, *schema.complexity(self)

    def smaller(self, witnesses: Sequence[Any]) -> Iterator[Self]:
        """Simpler instances, boldest first. `witnesses` are what methods offered on this one."""
        return schema.smaller(self)

    def picture(self, witness: Any = None) -> Picture | str | None:
        """A drawing of the instance, with a witness (valid or not) if there is one."""
        return None

    def to_json(self) -> dict[str, Any]:
        """Its fields as JSON values, from which `from_json` makes an equal instance."""
        return schema.to_json(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return schema.from_json(cls, data)

    def with_rules(self, rules: Iterable[str]) -> Self:
        """The same instance under other rules."""
        chosen = self.valid_rules(rules)
        return self if chosen == hook(self, "rules") else self._replace(rules=chosen)

    def with_options(self, **options: Any) -> Self:
        """The same instance with options set, as the command line and study files do it."""
        for key in options.keys() - self.known_options:
            raise InputError(f"{name_of(self)} has no option {key!r}")
        return self._replace(**options) if options else self

    @classmethod
    def valid_rules(cls, rules: Iterable[str]) -> frozenset[str]:
        if not isinstance(rules, Iterable):
            raise InputError(f"rules must be a list of names, not {brief(rules)}")
        chosen = [rules] if isinstance(rules, str) else list(rules)
        for rule in chosen:
            if rule not in cls.known_rules:
                raise unknown(f"{name_of(cls)} rule", rule, cls.known_rules)
        return frozenset(chosen)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "maximizes" in vars(cls) and "maximises" not in vars(cls):
            cls.maximises = vars(cls)["maximizes"]
        for name in inspect.get_annotations(cls).keys() - vars(cls).keys():
            if name in _HOOKS and not (name == "rules" and cls.known_rules):
                setattr(cls, name, _NoDefault())

    def __str__(self) -> str:
        from problems.drawing.text import drawing

        lines = drawing(small_picture(self))
        return "\n".join([repr(self), *(line.plain.rstrip() for line in lines)])

    def _repr_html_(self) -> str:
        from problems.drawing.figure import html

        return html(repr(self), [("", small_picture(self))])

    def _replace(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)  # type: ignore[type-var]


_HOOKS = ("rules", "features", "parts", "size", "complexity", "smaller", "picture", "families")


class _NoDefault:
    """Hides a hook from `dataclass`, which would take it for the default of its namesake field."""

    def __get__(self, instance: Any, owner: type) -> Any:
        raise AttributeError


def hook(holder: Problem | type[Problem], name: str) -> Any:
    """The hook of this name, or its default where the name is taken by a field of data."""
    if name not in schema.data_fields(holder):
        return getattr(holder, name)
    default = vars(Problem)[name]
    return default.__get__(holder) if hasattr(default, "__get__") else default


def has_own_size(problem: type[Problem]) -> bool:
    is_field = "size" in schema.data_fields(problem)
    return not is_field and inspect.getattr_static(problem, "size") is not vars(Problem)["size"]


def name_of(holder: Problem | type[Problem]) -> str:
    """The problem's name in files and reports: its class's `name`, or that of the class itself."""
    problem = holder if isinstance(holder, type) else type(holder)
    name = None if "name" in schema.data_fields(problem) else getattr(problem, "name", None)
    if isinstance(name, str):
        return name
    lineage = [base for base in problem.__mro__ if Problem in base.__mro__[1:]]
    return lineage[-1].__name__.lower()  # a subclass is the same problem, with the same methods


def picture_of(instance: Problem, witness: Any = None) -> Picture | None:
    try:
        drawn = hook(instance, "picture")(witness)
    except Exception as error:  # a user's drawing, of a witness that may be anything
        drawn = f"(no picture: {error!r})"
    return Picture.of_text(drawn) if isinstance(drawn, str) else drawn


def small_picture(instance: Problem, witness: Any = None) -> Picture | None:
    """For a terminal or a notebook."""
    return picture_of(instance, witness) if hook(instance, "size") <= MOST_CELLS_SHOWN else None
