/* Op types made up for the tests, in each form that real headers use.
 * REG_OP(InAComment) is not one of them.
 */
#ifndef SAMPLE_OPS_H_
#define SAMPLE_OPS_H_
#include "graph/operator_reg.h"
#define DECLARE(name) \
    REG_OP(name).OP_END_FACTORY_REG(name)

namespace ge {
// 自定义算子, with a "quote and a ) of its own
REG_OP(Blend)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16}))
    .OPTIONAL_INPUT(mask, TensorType::ALL())  // .INPUT(hidden, "T")
    .DYNAMIC_INPUT(extra, "T")
    .OUTPUT(x, "T")
    .DYNAMIC_OUTPUT(parts, "T")
    .GRAPH(body)
    .REQUIRED_ATTR(window, ListInt)
    .ATTR(from, Float, 1e-5f)
    .ATTR(op, String, "a\"\"\"b // c")
    .ATTR(ratios, ListFloat, {1.f / 4, 2})
    .ATTR(rows, ListListInt, {{}, {0x1, -2}})
    .ATTR(shape, ListInt, ge::UNKNOWN_RANK)
    .ATTR(exact, Bool, 0)
    .ATTR(out_type, Int, DT_INT32)
    .ATTR(dtype, Type, ge::DT_BF16)
    .ATTR(table, Tensor, Tensor())
    .DATATYPE(T, TensorType({DT_FLOAT}))
    .OP_END_FACTORY_REG(Blend)

#if 0
REG_OP(SwitchedOff)
    .OP_END_FACTORY_REG(SwitchedOff)
#endif

REG_OP(Bare).OP_END_FACTORY_REG(Bare)
}  // namespace ge
#endif
