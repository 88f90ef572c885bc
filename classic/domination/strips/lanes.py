"""The one vector instruction that the tables are made with.

Most runs in a table are a few entries long, and there a compiler's own vector loops fall back on
scalar code. LLVM maps these vectors on to whatever the processor has.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16


@intrinsic
def store_least(typer: Any, target: Any, at: Any, source: Any, starts: Any, costs: Any) -> Any:
    """target[at + i] = min(source[start + i] + cost for each start and cost), for i < LANES.

    Both arrays are contiguous uint16, and sums stop at 65535. Nothing checks the indices.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.IntType(16), LANES)
        kinds = signature.args

        def address(argument: int, index: Any) -> Any:
            array = context.make_array(kinds[argument])(context, builder, arguments[argument])
            return builder.bitcast(builder.gep(array.data, [index]), vector.as_pointer())

        def spread(cost: Any) -> Any:
            first = ir.IntType(32)(0)
            one = builder.insert_element(vector(None), builder.trunc(cost, vector.element), first)
            return builder.shuffle_vector(one, one, ir.VectorType(first.type, LANES)(None))

        def lanewise(name: str, a: Any, b: Any) -> Any:
            kind = ir.FunctionType(vector, [vector, vector])
            name = f"llvm.{name}.v{LANES}i16"
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [a, b])

        least = None
        for start, cost in zip(*(cgutils.unpack_tuple(builder, a) for a in arguments[3:])):  # noqa: B905
            total = lanewise("uadd.sat", builder.load(address(2, start), align=2), spread(cost))
            least = total if least is None else lanewise("umin", least, total)
        builder.store(least, address(0, arguments[1]), align=2)

    indices = types.UniTuple(types.int64, len(starts))
    return types.void(target, types.int64, source, indices, indices), generate
