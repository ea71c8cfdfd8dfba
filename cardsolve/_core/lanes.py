"""Eight numbers that a kernel handles as one: portable SIMD for Numba.

`load(array, row)` gives eight lanes from a C-ordered array of shape (rows, 8), and one number from
an array of shape (rows,). Arithmetic and the functions here take either, so one kernel serves one
game or eight alike. A plain number beside lanes is rounded to their precision. Rows are not
checked against bounds.

LLVM maps the vectors to whatever the processor has. Its own vectoriser cannot be relied on for
loops this short, since it does not know that the arrays are distinct.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, WIDTH))


def _common(*kinds: Any) -> Any:
    """The type of a result: the widest lanes among the operands, else a double."""
    lanes = [kind for kind in kinds if isinstance(kind, _Lanes)]
    return max(lanes, key=lambda kind: kind.dtype.bitwidth, default=types.float64)


def _convert(context: Any, builder: Any, value: Any, source: Any, target: Any) -> Any:
    if not isinstance(target, _Lanes):
        return context.cast(builder, value, source, target)
    vector = context.get_value_type(target)
    if not isinstance(source, _Lanes):
        number = context.cast(builder, value, source, target.dtype)
        single = builder.insert_element(vector(ir.Undefined), number, ir.IntType(32)(0))
        return builder.shuffle_vector(single, single, ir.VectorType(ir.IntType(32), WIDTH)(None))
    if source == target:
        return value
    if isinstance(source.dtype, types.Integer):
        return builder.uitofp(value, vector)
    if isinstance(target.dtype, types.Integer):
        return builder.fptoui(value, vector)
    widen = target.dtype.bitwidth > source.dtype.bitwidth
    return (builder.fpext if widen else builder.fptrunc)(value, vector)


def _elementwise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Generate code that brings all operands to the result's type, then calls `emit`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = [
            _convert(context, builder, value, kind, signature.return_type)
            for value, kind in zip(values, signature.args, strict=True)
        ]
        return emit(builder, *operands)

    return generate


def _define_operator(emit: Callable[..., Any], *symbols: Any) -> None:
    def typer(left: Any, right: Any) -> Any:
        result = _common(left, right)
        return result if isinstance(result, _Lanes) else None

    for symbol in symbols:
        type_callable(symbol)(lambda _context: typer)
        for operands in (_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes):
            lower_builtin(symbol, *operands)(_elementwise(emit))


_define_operator(ir.IRBuilder.fadd, operator.add, operator.iadd)
_define_operator(ir.IRBuilder.fsub, operator.sub, operator.isub)
_define_operator(ir.IRBuilder.fmul, operator.mul, operator.imul)
_define_operator(ir.IRBuilder.fdiv, operator.truediv)


def _stored(array: Any) -> Any:
    """The type of one row of `array`, as it lies in memory."""
    if array.layout != "C":
        raise TypeError("lanes need a C-ordered array")
    return _Lanes(array.dtype) if array.ndim == 2 else array.dtype


def _loaded(array: Any) -> Any:
    """The type of one row of `array` in arithmetic: unsigned integers become doubles."""
    if array.ndim == 1:
        return types.float64
    return _Lanes(array.dtype if isinstance(array.dtype, types.Float) else types.float64)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, row = signature.args[:2]
    data = context.make_array(array)(context, builder, values[0]).data
    element = context.get_value_type(_stored(array))
    index = context.cast(builder, values[1], row, types.intp)
    return builder.gep(builder.bitcast(data, element.as_pointer()), [index])


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Callable[..., Any] = intrinsic(definition)
    return compiled


@_intrinsic
def load(_typing: Any, array: Any, row: Any) -> Any:
    """`array[row]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = builder.load(_address(context, builder, signature, values), align=1)
        return _convert(context, builder, value, _stored(array), _loaded(array))

    return _loaded(array)(array, row), generate


@_intrinsic
def store(_typing: Any, array: Any, row: Any, value: Any) -> Any:
    """`array[row] = value`. An array of unsigned integers takes the value rounded down."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        converted = _convert(context, builder, values[2], value, _stored(array))
        builder.store(converted, _address(context, builder, signature, values), align=1)
        return context.get_dummy_value()

    return types.none(array, row, value), generate


@_intrinsic
def zero(_typing: Any, array: Any) -> Any:
    """Zero, of the type that `load` gives for `array`."""

    def generate(context: Any, _builder: Any, signature: Any, _values: Any) -> Any:
        return context.get_value_type(signature.return_type)(None)

    return _loaded(array)(array), generate


@_intrinsic
def maximum(_typing: Any, left: Any, right: Any) -> Any:
    """The greater of the two, lane by lane."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, b), a, b)

    return _common(left, right)(left, right), _elementwise(emit)


@_intrinsic
def if_positive(_typing: Any, test: Any, then: Any, otherwise: Any) -> Any:
    """`then if test > 0 else otherwise`, lane by lane."""

    def emit(builder: Any, condition: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", condition, condition.type(None)), a, b)

    return _common(test, then, otherwise)(test, then, otherwise), _elementwise(emit)
