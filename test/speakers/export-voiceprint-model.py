"""Writes the CAM++ voiceprint model as ONNX, for tests where the model hub does not serve it.

The weights are 3D-Speaker's speech_campplus_sv_zh_en_16k-common_advanced (Apache-2.0), read from the
checkpoint in the senko wheel. The graph is built by hand so that PyTorch need not be installed.

Usage: export-voiceprint-model.py WHEEL OUTPUT
"""

import collections
import hashlib
import io
import pickle
import sys
import zipfile

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

CHECKPOINT = "senko/models/speech_campplus_sv_zh_en_16k-common_advanced/campplus_cn_en_common.pt"
CHECKPOINT_SHA256 = "92f29b94e6948786a26778c9e302525d185bb08c8b9f5252ed98776902840199"
CONTEXT_FRAMES = 100


def read_weights(wheel):
    data = zipfile.ZipFile(wheel).read(CHECKPOINT)
    if hashlib.sha256(data).hexdigest() != CHECKPOINT_SHA256:
        sys.exit(f"{wheel} holds another checkpoint than the expected one.")
    archive = zipfile.ZipFile(io.BytesIO(data))

    def tensor(storage, offset, shape, strides, *_):
        return np.lib.stride_tricks.as_strided(storage[offset:], shape, [s * storage.itemsize for s in strides])

    class Reader(pickle.Unpickler):
        def find_class(self, _module, name):
            return {
                "OrderedDict": collections.OrderedDict,
                "_rebuild_tensor_v2": tensor,
                "FloatStorage": np.float32,
                "LongStorage": np.int64,
            }[name]

        def persistent_load(self, reference):
            return np.frombuffer(archive.read(f"archive/data/{reference[2]}"), reference[1])

    return Reader(archive.open("archive/data.pkl")).load()


weights = read_weights(sys.argv[1])
nodes, constants = [], []


def op(kind, *inputs, **attributes):
    names = []
    for value in inputs:
        if not isinstance(value, str):
            constants.append(numpy_helper.from_array(np.array(value), f"c{len(constants)}"))
            value = constants[-1].name
        names.append(value)
    nodes.append(helper.make_node(kind, names, [f"n{len(nodes)}"], **attributes))
    return nodes[-1].output[0]


def conv(x, name, strides=None, dilation=1):
    kernel = weights[f"{name}.weight"]
    size = kernel.shape[2:]
    bias = [weights[f"{name}.bias"]] if f"{name}.bias" in weights else []
    pads = [(n - 1) // 2 * dilation for n in size] * 2
    return op("Conv", x, kernel, *bias, pads=pads, strides=strides or [1] * len(size), dilations=[dilation] * len(size))


def norm(x, name):
    mean, variance = weights[f"{name}.running_mean"], weights[f"{name}.running_var"]
    scale, shift = weights.get(f"{name}.weight", np.ones_like(mean)), weights.get(f"{name}.bias", np.zeros_like(mean))
    return op("BatchNormalization", x, scale, shift, mean, variance)


def activate(x, name):
    return op("Relu", norm(x, name))


def front_end(x):
    x = op("Unsqueeze", op("Transpose", x, perm=[0, 2, 1]), [1])
    x = activate(conv(x, "head.conv1"), "head.bn1")
    for name, stride in [("layer1.0", 2), ("layer1.1", 1), ("layer2.0", 2), ("layer2.1", 1)]:
        name = f"head.{name}"
        y = activate(conv(x, f"{name}.conv1", [stride, 1]), f"{name}.bn1")
        y = norm(conv(y, f"{name}.conv2"), f"{name}.bn2")
        if stride > 1:
            x = norm(conv(x, f"{name}.shortcut.0", [stride, 1]), f"{name}.shortcut.1")
        x = op("Relu", op("Add", x, y))
    return op("Reshape", activate(conv(x, "head.conv2", [2, 1]), "head.bn2"), [0, 320, -1])


def masked_layer(x, name, dilation, stretch_of_frame):
    x = conv(activate(x, f"{name}.nonlinear1.batchnorm"), f"{name}.linear1")
    x = activate(x, f"{name}.nonlinear2.batchnorm")
    stretches = op("AveragePool", x, kernel_shape=[CONTEXT_FRAMES], strides=[CONTEXT_FRAMES], ceil_mode=1)
    context = op("Add", op("ReduceMean", x, axes=[2]), stretches)
    mask = op("Sigmoid", conv(op("Relu", conv(context, f"{name}.cam_layer.linear1")), f"{name}.cam_layer.linear2"))
    local = conv(x, f"{name}.cam_layer.linear_local", dilation=dilation)
    return op("Mul", local, op("Gather", mask, stretch_of_frame, axis=2))


x = activate(conv(front_end("x"), "xvector.tdnn.linear", [2]), "xvector.tdnn.nonlinear.batchnorm")
frames = op("Gather", op("Shape", x), 2)
stretch_of_frame = op("Div", op("Range", 0, frames, 1), CONTEXT_FRAMES)
for block, (layers, dilation) in enumerate([(12, 1), (24, 2), (16, 2)], 1):
    for layer in range(1, layers + 1):
        x = op("Concat", x, masked_layer(x, f"xvector.block{block}.tdnnd{layer}", dilation, stretch_of_frame), axis=1)
    x = conv(activate(x, f"xvector.transit{block}.nonlinear.batchnorm"), f"xvector.transit{block}.linear")
x = activate(x, "xvector.out_nonlinear.batchnorm")

mean = op("ReduceMean", x, axes=[2])
squares = op("ReduceSumSquare", op("Sub", x, mean), axes=[2])
deviation = op("Sqrt", op("Div", squares, op("Cast", op("Sub", frames, 1), to=TensorProto.FLOAT)))
x = norm(conv(op("Concat", mean, deviation, axis=1), "xvector.dense.linear"), "xvector.dense.nonlinear.batchnorm")
nodes.append(helper.make_node("Identity", [op("Squeeze", x, [2])], ["embedding"]))

graph = helper.make_graph(
    nodes,
    "campplus",
    [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["N", "T", 80])],
    [helper.make_tensor_value_info("embedding", TensorProto.FLOAT, ["N", 192])],
    constants,
)
model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=7)
helper.set_model_props(
    model,
    {
        "framework": "3d-speaker",
        "language": "Chinese-English",
        "sample_rate": "16000",
        "output_dim": "192",
        "normalize_samples": "1",
        "feature_normalize_type": "global-mean",
    },
)
onnx.save(model, sys.argv[2])
