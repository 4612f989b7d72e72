"""Makes pandas treat exact decimals as SQL does. It leans on the pinned version's ArrowExtensionArray."""

import decimal
import functools
from collections.abc import Callable
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Array = pd.arrays.ArrowExtensionArray
Method = Callable[..., Any]


def is_exact(values: Any) -> bool:
    return isinstance(values.dtype, pd.ArrowDtype) and pa.types.is_decimal(values.dtype.pyarrow_dtype)


def exact(value: Any) -> Any:
    """A float in a cell's code, such as 0.15, means the decimal that was typed."""
    return decimal.Decimal(str(value)) if isinstance(value, float) and value - value == 0 else value


class Amount(decimal.Decimal):
    """A sum that can be multiplied by 0.15."""

    def __reduce__(self) -> Any:
        return decimal.Decimal, (str(self),)


def mixing(operation: Method) -> Method:
    def method(self: Amount, other: Any) -> Any:
        result = operation(self, exact(other))
        return Amount(result) if isinstance(result, decimal.Decimal) else result

    return method


def as_floats(values: Any) -> Any:
    if isinstance(values, pd.DataFrame):
        return values.astype({name: float for name, column in values.items() if is_exact(column)})
    return values.astype(float) if is_exact(values) else values


def replace(owner: Any, name: str, replacement: Method) -> None:
    """Puts a function in a method's place, for decimals and for frames. It gets the original after self."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def method(self: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(self, pd.DataFrame) or is_exact(self):
            return replacement(self, original, *arguments, **options)
        return original(self, *arguments, **options)

    setattr(owner, name, method)


def from_objects(values: Any) -> Any:
    return Array(pa.array(values, from_pandas=True))


def arithmetic(self: Any, original: Method, other: Any, operation: Method) -> Any:
    if "truediv" in operation.__name__ or "pow" in operation.__name__:
        other = float(other) if isinstance(other, decimal.Decimal) else other
        return original(self.astype("double[pyarrow]"), other, operation)
    try:
        return original(self, exact(other), operation)
    except (pa.ArrowException, NotImplementedError, TypeError):
        # Arrow refuses a product that could pass 38 digits. Python's decimals do not.
        others = other.astype(object) if hasattr(other, "astype") and hasattr(other, "__len__") else exact(other)
        return from_objects(operation(self.astype(object), others))


def rounded(self: Any, _: Method, decimals: int = 0, *__: Any, **___: Any) -> Any:
    return Array(pc.round(self._pa_array, ndigits=decimals, round_mode="half_towards_infinity"))


def reduced(self: Any, original: Method, name: str, **options: Any) -> Any:
    if name == "mean":  # Arrow would round it to the column's places
        return original(self.astype("double[pyarrow]"), name, **options)
    result = original(self, name, **options)
    return Amount(result) if isinstance(result, decimal.Decimal) else result


def accumulated(self: Any, _: Method, name: str, **__: Any) -> Any:
    values = pd.Series(self.to_numpy(dtype=object, na_value=None))
    return from_objects(getattr(values.dropna(), name)().reindex(values.index).to_numpy())


def by_group(self: Any, original: Method, *, how: str, **options: Any) -> Any:
    if how in ("mean", "median", "std", "var", "sem"):
        return original(self.astype("double[pyarrow]"), how=how, **options)
    if how.startswith("cum"):
        return pd.Series(self).groupby(options["ids"]).transform(lambda group: getattr(group, how)()).array
    return original(self, how=how, **options)


def on_floats(self: Any, original: Method, *arguments: Any, **options: Any) -> Any:
    return original(as_floats(self), *arguments, **options)


def rows_by_floats(self: Any, original: Method, *arguments: Any, **options: Any) -> Any:
    return self.iloc[original(as_floats(self).reset_index(drop=True), *arguments, **options).index]


def columns_by_floats(self: Any, original: Method, *arguments: Any, **options: Any) -> Any:
    if not self.columns.is_unique or not any(is_exact(column) for _, column in self.items()):
        return original(self, *arguments, **options)
    return self[original(as_floats(self.iloc[:0]), *arguments, **options).columns]


def install() -> None:
    decimal.DefaultContext.rounding = decimal.getcontext().rounding = decimal.ROUND_HALF_UP
    decimal.DefaultContext.prec = decimal.getcontext().prec = 38
    for name in ("add", "sub", "mul", "truediv"):
        for method in (f"__{name}__", f"__r{name}__"):
            setattr(Amount, method, mixing(getattr(decimal.Decimal, method)))
    replace(Array, "_arith_method", arithmetic)
    replace(Array, "round", rounded)
    replace(Array, "_reduce", reduced)
    replace(Array, "_accumulate", accumulated)
    replace(Array, "_groupby_op", by_group)
    for owner in (pd.Series, pd.DataFrame):
        replace(owner, "describe", on_floats)
        replace(owner, "nlargest", rows_by_floats)
        replace(owner, "nsmallest", rows_by_floats)
    replace(pd.DataFrame, "select_dtypes", columns_by_floats)
