"""A quick form of the recogniser, made in memory from its own weights."""

from collections.abc import Iterator, Sequence

import numpy
import onnx
from onnx import GraphProto, NodeProto
from onnx.helper import make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array

_RUNTIME = "com.microsoft"  # the domain of onnxruntime's own operators
_ROW = 16  # pixels of a strip's height for each row that the last convolution leaves
# Where most of the time goes: two convolutions of one pixel, with their biases and a GELU between.
_MIXER = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
_LARGEST_WEIGHT = 63  # with all 8 bits, the sums overflow on processors without VNNI


def quick_form(recogniser: bytes, height: int, characters: Sequence[int]) -> bytes:
    """For strips of that height, with only those characters, and mostly in whole numbers."""
    model = onnx.load_from_string(recogniser)
    graph = model.graph
    del graph.value_info[:]  # the shapes between the layers, which onnxruntime works out again
    _set_height(graph, height)
    _keep(graph, characters)
    nodes = list(_with_whole_mixers(graph))
    del graph.node[:]
    graph.node.extend(nodes)
    model.opset_import.append(make_opsetid(_RUNTIME, 1))
    changed: bytes = model.SerializeToString()
    return changed


def _set_height(graph: GraphProto, height: int) -> None:
    """Only one layer depends on it: the one that averages the last rows."""
    graph.input[0].type.tensor_type.shape.dim[2].dim_value = height
    (pool,) = (node for node in graph.node if node.op_type == "AveragePool")
    for attribute in pool.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = height // _ROW


def _keep(graph: GraphProto, characters: Sequence[int]) -> None:
    count = graph.output[0].type.tensor_type.shape.dim[2]
    for weights in graph.initializer:
        if weights.dims[-1:] == [count.dim_value]:
            weights.CopyFrom(from_array(to_array(weights)[..., characters], weights.name))
    count.dim_value = len(characters)


def _with_whole_mixers(graph: GraphProto) -> Iterator[NodeProto]:
    nodes = list(_without_copies(graph))
    while nodes:
        if [node.op_type for node in nodes[: len(_MIXER)]] != _MIXER:
            yield nodes.pop(0)
            continue
        widen, bias, *_, narrow, last = nodes[: len(_MIXER)]
        del nodes[: len(_MIXER)]
        pixels, wide, bent, mixed = (f"{last.output[0]}.{step}" for step in range(4))
        yield make_node("Transpose", widen.input[:1], [pixels], perm=[0, 2, 3, 1])
        yield _product(graph, widen, bias, pixels, wide)
        yield make_node("Gelu", [wide], [bent], domain=_RUNTIME)
        yield _product(graph, narrow, last, bent, mixed)
        yield make_node("Transpose", [mixed], last.output, perm=[0, 3, 1, 2])


def _without_copies(graph: GraphProto) -> Iterator[NodeProto]:
    originals: dict[str, str] = {}
    for node in graph.node:
        node.input[:] = [originals.get(name, name) for name in node.input]
        if node.op_type == "Identity":
            originals[node.output[0]] = node.input[0]
        else:
            yield node


def _product(
    graph: GraphProto, convolution: NodeProto, bias: NodeProto, source: str, result: str
) -> NodeProto:
    """The convolution and its bias as a product of matrices of bytes."""
    stored = {weights.name: weights for weights in graph.initializer}
    weights, biases = (to_array(stored[node.input[1]]).squeeze() for node in (convolution, bias))
    scales = abs(weights).max(axis=1).clip(1e-12) / _LARGEST_WEIGHT
    whole, scale, offset = (f"{result}.{name}" for name in ("weights", "scales", "biases"))
    graph.initializer.append(from_array((weights.T / scales).round().astype(numpy.int8), whole))
    graph.initializer.extend([from_array(scales, scale), from_array(biases, offset)])
    inputs = [source, whole, scale, "", offset]
    return make_node("DynamicQuantizeMatMul", inputs, [result], domain=_RUNTIME)
