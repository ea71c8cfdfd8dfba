"""Portable SIMD for Numba: vectors of eight lanes, pointers to them, bit masks and atomic counters.

`pointer(array)` points at the first row of a C-ordered array. Indexing it gives a vector if the
array's shape is (rows, 8), and one number or record if it is (rows,). Arithmetic and the functions
here take either, so one kernel serves one game or eight alike. A plain number beside a vector is
rounded to its precision. `pointer + n` points n rows later. Nothing is checked against bounds.

LLVM maps the vectors to whatever the processor has. Its own vectoriser cannot be relied on for
loops this short, since it does not know that the arrays are distinct.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

from cardsolve._cfr.arrays import WIDTH

# These exist only in compiled code, so a type checker can know nothing of them.
Pointer = Any
Vector = Any


# Vectors, and their arithmetic


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"vector({dtype})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Vector) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, WIDTH))


def _common(*kinds: Any) -> Any:
    """The type of a result: the most precise vector among the operands, else a double."""
    vectors = [kind for kind in kinds if isinstance(kind, _Vector)]
    return max(vectors, key=lambda kind: kind.dtype.bitwidth, default=types.float64)


def _convert(context: Any, builder: Any, value: Any, source: Any, target: Any) -> Any:
    """Generate a cast. A number that becomes a vector is broadcast to every lane."""
    if not isinstance(target, _Vector):
        return context.cast(builder, value, source, target)
    vector = context.get_value_type(target)
    if not isinstance(source, _Vector):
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
        return result if isinstance(result, _Vector) else None

    for symbol in symbols:
        type_callable(symbol)(lambda _context: typer)
        for operands in (_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector):
            lower_builtin(symbol, *operands)(_elementwise(emit))


_define_operator(ir.IRBuilder.fadd, operator.add, operator.iadd)
_define_operator(ir.IRBuilder.fsub, operator.sub, operator.isub)
_define_operator(ir.IRBuilder.fmul, operator.mul, operator.imul)
_define_operator(ir.IRBuilder.fdiv, operator.truediv)


# Pointers, and their operators


class _Pointer(types.Type):  # type: ignore[misc]
    """A pointer to rows of the type `stored`, which indexing converts to the type `loaded`."""

    def __init__(self, stored: Any) -> None:
        self.stored = self.loaded = stored
        if isinstance(stored, types.Number):
            self.loaded = types.float64
        elif isinstance(stored, _Vector) and isinstance(stored.dtype, types.Integer):
            self.loaded = _Vector(types.float64)
        super().__init__(name=f"pointer({stored})")


@register_model(_Pointer)
class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Pointer) -> None:
        super().__init__(manager, kind, manager.lookup(kind.stored).get_data_type().as_pointer())


def _at_row(result: Callable[[_Pointer], Any]) -> Callable[..., Any]:
    """Type an operator that takes a pointer and a row."""

    def typer(rows: Any, row: Any) -> Any:
        return (
            result(rows) if isinstance(rows, _Pointer) and isinstance(row, types.Integer) else None
        )

    return lambda _context: typer


def _advance(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.gep(values[0], [context.cast(builder, values[1], signature.args[1], types.intp)])


def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, address = signature.args[0], _advance(context, builder, signature, values)
    if isinstance(kind.stored, types.Record):
        return address
    return _convert(context, builder, builder.load(address, align=1), kind.stored, kind.loaded)


def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """An array of unsigned integers takes the value rounded down."""
    value = _convert(context, builder, values[2], signature.args[2], signature.args[0].stored)
    builder.store(value, _advance(context, builder, signature, values), align=1)
    return context.get_dummy_value()


for _symbol in operator.add, operator.iadd:
    type_callable(_symbol)(_at_row(lambda rows: rows))
    lower_builtin(_symbol, _Pointer, types.Integer)(_advance)
type_callable(operator.getitem)(_at_row(lambda rows: rows.loaded))
lower_builtin(operator.getitem, _Pointer, types.Integer)(_load)
type_callable(operator.setitem)(
    lambda _context: lambda rows, _row, _value: types.none if isinstance(rows, _Pointer) else None
)
lower_builtin(operator.setitem, _Pointer, types.Integer, types.Any)(_store)


# The functions that kernels call


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's decorator, with a type."""
    compiled: Callable[..., Any] = intrinsic(definition)
    return compiled


@_intrinsic
def pointer(_typing: Any, array: Any) -> Any:
    """A pointer to the first row of `array`."""
    if array.layout != "C":
        raise TypeError("a pointer needs a C-ordered array")

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.bitcast(data, context.get_value_type(signature.return_type))

    return _Pointer(_Vector(array.dtype) if array.ndim == 2 else array.dtype)(array), generate


@_intrinsic
def zero(_typing: Any, rows: Any) -> Any:
    """Zero, of the type that indexing the pointer gives."""

    def generate(context: Any, _builder: Any, signature: Any, _values: Any) -> Any:
        return context.get_value_type(signature.return_type)(None)

    return rows.loaded(rows), generate


@_intrinsic
def same_address(_typing: Any, first: Any, second: Any) -> Any:
    """Whether two pointers point at one row."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.icmp_unsigned("==", *values)

    return types.boolean(first, second), generate


@_intrinsic
def prefetch(_typing: Any, rows: Any) -> Any:
    """Start to bring a row into the cache. It is harmless past the end of the array."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        word, address = ir.IntType(32), builder.bitcast(values[0], ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, word(0), word(3), word(1)])  # Data, to read, to keep.
        return context.get_dummy_value()

    return types.none(rows), generate


@_intrinsic
def atomic_increment(_typing: Any, counter: Any) -> Any:
    """Add 1 to a 64-bit counter that threads share, and return its old value.

    A thread that reads the new value with `atomic_load` also sees all that this one wrote before.
    """

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.atomic_rmw("add", values[0], ir.IntType(64)(1), "acq_rel")

    return types.int64(counter), generate


@_intrinsic
def atomic_load(_typing: Any, counter: Any) -> Any:
    """Read a counter that other threads may `atomic_increment`."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load_atomic(values[0], "acquire", align=8)

    return types.int64(counter), generate


@_intrinsic
def nonzero_lanes(_typing: Any, value: Any) -> Any:
    """An integer with a bit set for each lane that is not zero. A number is one lane."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        differs = builder.fcmp_unordered("!=", values[0], values[0].type(None))
        bits = ir.IntType(WIDTH if isinstance(value, _Vector) else 1)
        return builder.zext(builder.bitcast(differs, bits), ir.IntType(64))

    return types.int64(value), generate


def bit_counter(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    """A function of a 64-bit mask, for which `emit` generates LLVM's instruction."""

    def define(_typing: Any, mask: Any) -> Any:
        return types.int64(types.int64), lambda _c, builder, _s, values: emit(builder, values[0])

    compiled: Callable[[int], int] = intrinsic(define)
    return compiled


bottom_bit = bit_counter(lambda builder, mask: builder.cttz(mask, ir.IntType(1)(0)))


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


def aligned_zeros(count: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """Zeros of shape (count, 8), placed so that no row straddles two cache lines."""
    spare = np.zeros(count * WIDTH + 16, dtype)
    start = -spare.ctypes.data % 64 // spare.itemsize
    return spare[start : start + count * WIDTH].reshape(count, WIDTH)
