"""A numba value of 16 floats that are computed side by side.

Kernels write an equation once, with ordinary operators, and it runs on 16 frames or channels.
LLVM maps the value to the machine's vector registers. Plain numbers are broadcast.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16
Lanes = Any
FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, FLOATS)


LANES = LanesType()


def _broadcast(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, INTEGERS(None))


def _lanewise(build: Callable[..., Any], arity: int) -> Any:
    """An intrinsic from a function of an IR builder and `arity` vectors."""

    def typed(*kinds: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pairs = zip(values, signature.args, strict=True)
            return build(builder, *(_broadcast(context, builder, *pair) for pair in pairs))

        return LANES(*kinds), generate

    # numba reads the number of arguments from the signature.
    forms: dict[int, Callable[..., Any]] = {
        1: lambda context, a: typed(a),
        2: lambda context, a, b: typed(a, b),
        4: lambda context, a, b, c, d: typed(a, b, c, d),
    }
    return intrinsic(forms[arity])


def _llvm(name: str) -> Any:
    def build(builder: Any, x: Any) -> Any:
        kind = ir.FunctionType(FLOATS, [FLOATS])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32")
        return builder.call(function, [x])

    return _lanewise(build, 1)


def _define(instruction: str, *operators: Any) -> None:
    compute = _lanewise(lambda ir_, a, b: getattr(ir_, instruction)(a, b, flags=["contract"]), 2)
    for each in operators:
        overload(each)(lambda a, b: (lambda a, b: compute(a, b)) if LANES in (a, b) else None)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)


def _if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _two_to(builder: Any, whole: Any) -> Any:
    biased = builder.add(builder.fptosi(whole, INTEGERS), INTEGERS(127))
    return builder.bitcast(builder.shl(biased, INTEGERS(23)), FLOATS)


def _exponent(builder: Any, x: Any) -> Any:
    biased = builder.lshr(builder.bitcast(x, INTEGERS), INTEGERS(23))
    return builder.sitofp(builder.sub(biased, INTEGERS(127)), FLOATS)


def _mantissa(builder: Any, x: Any) -> Any:
    fraction = builder.and_(builder.bitcast(x, INTEGERS), INTEGERS((1 << 23) - 1))
    return builder.bitcast(builder.or_(fraction, INTEGERS(127 << 23)), FLOATS)


fill = _lanewise(lambda builder, x: x, 1)
if_less = _lanewise(_if_less, 4)
maximum = _lanewise(lambda builder, a, b: _if_less(builder, b, a, a, b), 2)
minimum = _lanewise(lambda builder, a, b: _if_less(builder, a, b, a, b), 2)
two_to = _lanewise(_two_to, 1)
exponent, mantissa = _lanewise(_exponent, 1), _lanewise(_mantissa, 1)
sqrt, absolute, rounded = _llvm("sqrt"), _llvm("fabs"), _llvm("rint")


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    index = [context.cast(builder, values[i], signature.args[i], types.intp) for i in (1, 2)]
    matrix = context.make_array(kind)(context, builder, values[0])
    first = cgutils.get_item_pointer(context, builder, kind, matrix, index, wraparound=False)
    return builder.bitcast(first, FLOATS.as_pointer())


def _is_matrix(kind: Any) -> bool:
    return bool(kind.dtype == types.float32 and kind.ndim == 2 and kind.layout == "C")


def _load(context: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + WIDTH]"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return (LANES(matrix, row, column), generate) if _is_matrix(matrix) else None


def _store(context: Any, matrix: Any, row: Any, column: Any, value: Any) -> Any:
    """matrix[row, column : column + WIDTH] = value"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature, values), align=4)

    return (types.void(matrix, row, column, LANES), generate) if _is_matrix(matrix) else None


def _any_positive(context: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(
            builder.fcmp_ordered(">", values[0], FLOATS(None)), ir.IntType(WIDTH)
        )
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(LANES), generate


any_positive: Any = intrinsic(_any_positive)
load: Any = intrinsic(_load)
store: Any = intrinsic(_store)
