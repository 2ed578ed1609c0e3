"""nullabor's sixteen families of distributions, with R's names for their parameters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

import numpy as np
from pydantic import BeforeValidator, Field
lazy from scipy import optimize, special, stats

from oddplot.errors import InputError
from oddplot.panels import Distribution, Floats
from oddplot.spec import Label

# A fit reads this many evenly spaced quantiles of a larger sample.
MAX_FITTED_VALUES = 20_000
MAX_PARAMETER = 1e100
MAX_COUNT = 1e12

_Name = Literal[
    "beta",
    "binomial",
    "cauchy",
    "chi-squared",
    "exponential",
    "f",
    "gamma",
    "geometric",
    "logistic",
    "lognormal",
    "negative binomial",
    "normal",
    "poisson",
    "t",
    "uniform",
    "weibull",
]


_IN_R = {
    "binom": "binomial",
    "chisq": "chi-squared",
    "exp": "exponential",
    "geom": "geometric",
    "lnorm": "lognormal",
    "logis": "logistic",
    "nbinom": "negative binomial",
    "norm": "normal",
    "pois": "poisson",
    "unif": "uniform",
}


def usual_spelling(name: object) -> object:
    def letters(text: object) -> str:
        return "".join(filter(str.isalpha, str(text).lower()))

    spellings = {letters(known): known for known in get_args(_Name)} | _IN_R
    return spellings.get(letters(name), name)


FamilyName = Annotated[_Name, BeforeValidator(usual_spelling)]
Parameters = Annotated[dict[Label, float], Field(max_length=3)]
Support = Literal["real", "positive", "not negative", "unit", "count"]

_SUPPORTS: dict[Support, tuple[str, Callable[[Floats], Any]]] = {
    "real": ("finite numbers", np.isfinite),
    "positive": ("numbers above 0", lambda x: x > 0),
    "not negative": ("numbers from 0 up", lambda x: x >= 0),
    "unit": ("numbers strictly between 0 and 1", lambda x: (x > 0) & (x < 1)),
    "count": ("whole numbers from 0 to 10¹²", lambda x: (x >= 0) & (x <= MAX_COUNT) & (x % 1 == 0)),
}
_LOCATIONS = {"location", "mean", "meanlog", "min", "max"}


@dataclass(frozen=True)
class Family:
    in_scipy: str
    names: tuple[str, ...]
    support: Support
    arguments: Callable[..., tuple[float, ...]]
    """From our parameters to scipy's: shapes, location, scale."""
    estimate: Callable[[Floats], tuple[float, ...]]
    closed_form: bool = False
    """`estimate` is the maximum-likelihood fit, and not only the start of a search for it."""

    @property
    def scipy(self) -> Any:
        return getattr(stats, self.in_scipy)

    def _for_scipy(self, parameters: Mapping[str, float]) -> tuple[float, ...]:
        return self.arguments(*(parameters[name] for name in self.names))

    def frozen(self, parameters: Mapping[str, float]) -> Distribution:
        return self.scipy(*self._for_scipy(parameters))

    def sample(
        self, parameters: Mapping[str, float], shape: tuple[int, int], rng: np.random.Generator
    ) -> Floats:
        arguments = self._for_scipy(parameters)
        if self.in_scipy == "binom":
            arguments = (int(arguments[0]), *arguments[1:])
        return np.asarray(self.scipy.rvs(*arguments, size=shape, random_state=rng), np.float64)

    def log_likelihood(self, values: Floats) -> Callable[[Mapping[str, float]], float]:
        points, weights = np.unique(values, return_counts=True)
        if len(points) > MAX_FITTED_VALUES:
            ranks = (np.arange(MAX_FITTED_VALUES) + 0.5) * len(values) / MAX_FITTED_VALUES
            points = np.sort(values)[ranks.astype(np.intp)]
            weights = np.full(len(points), len(values) / len(points))
        log_density = self.scipy.logpmf if self.support == "count" else self.scipy.logpdf

        def total(parameters: Mapping[str, float]) -> float:
            with np.errstate(all="ignore"):
                result = float(weights @ log_density(points, *self._for_scipy(parameters)))
            return result if np.isfinite(result) else -np.inf

        return total


def _same(*parameters: float) -> tuple[float, ...]:
    return parameters


def _mean_sd(x: Floats) -> tuple[float, float]:
    return float(x.mean()), float(x.std())


def _median_half_iqr(x: Floats) -> tuple[float, float]:
    low, middle, high = np.quantile(x, [0.25, 0.5, 0.75])
    return middle, (high - low) / 2 or float(x.std())


def _beta_moments(x: Floats) -> tuple[float, float]:
    total = x.mean() * (1 - x.mean()) / x.var() - 1
    return total * x.mean(), total * (1 - x.mean())


def _binomial_moments(x: Floats) -> tuple[float, float]:
    size = max(x.max(), round(x.mean() / max(1 - x.var() / x.mean(), 0.01)))
    return size, x.mean() / size


FAMILIES: dict[str, Family] = {
    "beta": Family("beta", ("shape1", "shape2"), "unit", _same, _beta_moments),
    "binomial": Family("binom", ("size", "prob"), "count", _same, _binomial_moments, True),
    "cauchy": Family("cauchy", ("location", "scale"), "real", _same, _median_half_iqr),
    "chi-squared": Family("chi2", ("df",), "positive", _same, lambda x: (x.mean(),)),
    "exponential": Family(
        "expon",
        ("rate",),
        "not negative",
        lambda r: (0, 1 / r),
        lambda x: (1 / x.mean(),),
        True,
    ),
    "f": Family("f", ("df1", "df2"), "positive", _same, lambda _: (5, 10)),
    "gamma": Family(
        "gamma",
        ("shape", "rate"),
        "positive",
        lambda shape, rate: (shape, 0, 1 / rate),
        lambda x: (x.mean() ** 2 / x.var(), x.mean() / x.var()),
    ),
    "geometric": Family(
        "geom", ("prob",), "count", lambda p: (p, -1), lambda x: (1 / (1 + x.mean()),), True
    ),
    "logistic": Family("logistic", ("location", "scale"), "real", _same, _median_half_iqr),
    "lognormal": Family(
        "lognorm",
        ("meanlog", "sdlog"),
        "positive",
        lambda meanlog, sdlog: (sdlog, 0, np.exp(meanlog)),
        lambda x: _mean_sd(np.log(x)),
        True,
    ),
    "negative binomial": Family(
        "nbinom",
        ("size", "mu"),
        "count",
        lambda size, mu: (size, size / (size + mu)),
        lambda x: (x.mean() ** 2 / max(x.var() - x.mean(), x.mean() / 10), x.mean()),
    ),
    "normal": Family("norm", ("mean", "sd"), "real", _same, _mean_sd, True),
    "poisson": Family("poisson", ("lambda",), "count", _same, lambda x: (x.mean(),), True),
    "t": Family(
        "t", ("df", "location", "scale"), "real", _same, lambda x: (8, *_median_half_iqr(x))
    ),
    "uniform": Family(
        "uniform",
        ("min", "max"),
        "real",
        lambda low, high: (low, high - low),
        lambda x: (x.min(), x.max()),
        True,
    ),
    "weibull": Family(
        "weibull_min",
        ("shape", "scale"),
        "positive",
        lambda shape, scale: (shape, 0, scale),
        lambda x: (1.28 / np.log(x).std(), x.mean()),
    ),
}


def fit(family: str, given: Mapping[str, float], values: Floats) -> dict[str, float]:
    """Every parameter: as given, or else by maximum likelihood (a binomial's size by moments).

    An InputError names the field `family` or `params`.
    """
    members = FAMILIES[family]
    _check_given(family, given)
    free = [name for name in members.names if name not in given]
    parameters = dict(given)
    if free:
        _check_values(family, values)
        parameters = dict(zip(members.names, members.estimate(values), strict=True)) | parameters
        if family == "binomial" and "prob" in free:
            parameters["prob"] = values.mean() / parameters["size"]
        elif family == "binomial":
            parameters["size"] = max(values.max(), round(values.mean() / parameters["prob"]))
        elif not members.closed_form or (given and family != "uniform"):
            parameters = _maximise(members.log_likelihood(values), parameters, free)
    if parameters.get("min", 0) >= parameters.get("max", np.inf):
        raise InputError("min must be below max", "params")
    if family == "binomial" and free and values.max() > parameters["size"]:
        raise InputError(f"the data reach {values.max():g}; raise it", "params.size")
    return {name: float(parameters[name]) for name in members.names}


def _check_given(family: str, given: Mapping[str, float]) -> None:
    names = FAMILIES[family].names
    for name, value in given.items():
        field = f"params.{name}"
        if name not in names:
            raise InputError(f"the {family} family's parameters are {', '.join(names)}", field)
        if name not in _LOCATIONS and value < 1 / MAX_PARAMETER:
            raise InputError("must be above 0", field)
        if name == "prob" and value >= 1:
            raise InputError("must be below 1", field)
        if (family, name) == ("binomial", "size") and value % 1:
            raise InputError("must be a whole number", field)
        if abs(value) > (MAX_COUNT if FAMILIES[family].support == "count" else MAX_PARAMETER):
            raise InputError("is too large to compute with; rescale the data", field)


def _check_values(family: str, values: Floats) -> None:
    needed, holds = _SUPPORTS[FAMILIES[family].support]
    if not (inside := holds(values)).all():
        raise InputError(
            f"the {family} family has only {needed}, but the data include"
            f" {values[~inside][0]:g}; choose another family",
            "family",
        )
    if np.ptp(values / 2) <= 1e-13 * np.abs(values).max():
        raise InputError("cannot be fitted to values that hardly differ; give params", "family")


def _maximise(
    log_likelihood: Callable[[Mapping[str, float]], float], start: dict[str, float], free: list[str]
) -> dict[str, float]:
    """Search in steps that are relative to the start, so that the data's units do not matter."""
    unit = start.get("scale") or start.get("sd") or start.get("sdlog") or 1.0

    def moved(steps: Floats) -> dict[str, float]:
        # Where the likelihood rises without end, as for a t fitted to normal data, stop far out.
        steps = 12 * (2 * special.expit(steps / 6) - 1)
        return start | {
            name: start[name] + unit * step if name in _LOCATIONS else start[name] * np.exp(step)
            for name, step in zip(free, steps, strict=True)
        }

    simplex = np.vstack([np.zeros(len(free)), np.eye(len(free)) / 3])
    with np.errstate(invalid="ignore"):
        best = optimize.minimize(
            lambda steps: -log_likelihood(moved(steps)),
            simplex[0],
            method="Nelder-Mead",
            options={"initial_simplex": simplex, "xatol": 1e-2, "fatol": 1e-3},
        )
    return moved(best.x)
