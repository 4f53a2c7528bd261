"""What every preparation step is: parameters that are learned into frozen arrays, then applied."""

import math
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, ClassVar, Literal, NamedTuple, Self, get_args, get_type_hints

from ..base.errors import DataError
from ..data.dataset import Dataset
from .stage import Learned, Stage


class Parameter(NamedTuple):
    """A step's field, from which its flag and its row in the form are made."""

    name: str
    kind: type  # int, float or str
    optional: bool  # it may be None
    title: str
    tip: str
    choices: dict[str, str] | None = None  # value: what the window calls it
    among: Literal["", "groups", "numbers"] = ""  # it names a column of the data
    least: float = -math.inf
    most: float = math.inf

    def allows(self, value: Any) -> bool:
        if value is None:
            return self.optional
        if self.kind is str:
            return value in self.choices if self.choices else isinstance(value, str)
        is_number = isinstance(value, Integral if self.kind is int else Real) and math.isfinite(
            value
        )
        return is_number and self.least <= value <= self.most

    @property
    def wanted(self) -> str:
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        if self.kind is str:
            return "the name of a column"
        start = f" from {self.least:g}" if math.isfinite(self.least) else ""
        end = f" up to {self.most:g}" if math.isfinite(self.most) else ""
        return f"a {'whole number' if self.kind is int else 'number'}{start}{end}"


def parameter(default: Any, title: str, tip: str, **limits: Any) -> Any:
    return field(default=default, metadata={"title": title, "tip": tip, **limits})


@dataclass(frozen=True)
class Step:
    """Its docstring is its tooltip. What `learn` is annotated to return is what gets stored."""

    id: ClassVar[str]  # its lasting name, in saved files and in --step
    title: ClassVar[str]
    outlasts_presets: ClassVar[bool] = False  # it suits the study, whatever its kind of data
    on: bool = field(default=True, kw_only=True)

    def __post_init__(self) -> None:
        for each in self.parameters():
            if not each.allows(getattr(self, each.name)):
                raise DataError(f"In the step {self.id}, {each.name} must be {each.wanted}.")

    def __str__(self) -> str:
        """As it is written after --step."""
        values = ((each.name, getattr(self, each.name)) for each in self.parameters())
        settings = ",".join(f"{name}={value}" for name, value in values if value is not None)
        return f"{self.id}:{settings}" if settings else self.id

    @classmethod
    def parameters(cls) -> list[Parameter]:
        found = []
        for each in fields(cls):
            if each.metadata:
                kinds: Any = get_args(each.type) or (each.type,)
                found.append(Parameter(each.name, kinds[0], len(kinds) > 1, **each.metadata))
        return found

    @classmethod
    def learned_kind(cls) -> type[Learned]:
        kind = get_type_hints(cls.learn)["return"]
        return cls if kind is Self else kind  # type: ignore[return-value]

    @classmethod
    def offered(cls, dataset: Dataset) -> Self | None:
        """The step as the window first adds it, or None if it does not suit these data."""
        return cls()

    @property
    def columns_named(self) -> list[str]:
        names = (getattr(self, each.name) for each in self.parameters() if each.among)
        return [name for name in names if name]

    @property
    def scale_for_gaps(self) -> "Step | None":
        """A rising function of each cell by itself, on whose scale gaps are best estimated."""
        return None

    def learn(self, stage: Stage) -> Learned:
        raise NotImplementedError


@dataclass(frozen=True)
class SpectralStep(Step):
    """One that needs neighbouring variables to be neighbours on an axis."""

    @classmethod
    def offered(cls, dataset: Dataset) -> Self | None:
        return cls() if dataset.kind in ("spectra", "array") else None


@dataclass(frozen=True)
class TableStep(Step):
    """One that is not offered for spectra or images."""

    @classmethod
    def offered(cls, dataset: Dataset) -> Self | None:
        return cls() if dataset.kind in ("table", "array") else None


class Unsuited(DataError):
    """A step cannot be learned from these data, but could be with other parameters."""

    def __init__(self, message: str, title: str, step: Step, instead: Step) -> None:
        super().__init__(message)
        self.title, self.step, self.instead = title, step, instead
