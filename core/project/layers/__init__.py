"""The kinds of layer. Each has one file, under its Keras name and with Keras's names for its settings."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from core.i18n import number
from core.project.layers import base
from core.project.layers.base import Shape as Shape

# One line for each kind, in the order of the palette.
# isort: off
from core.project.layers.dense import Dense as Dense
from core.project.layers.conv2d import Conv2D as Conv2D
from core.project.layers.max_pooling2d import MaxPooling2D as MaxPooling2D
from core.project.layers.average_pooling2d import AveragePooling2D as AveragePooling2D
from core.project.layers.global_average_pooling2d import GlobalAveragePooling2D as GlobalAveragePooling2D
from core.project.layers.flatten import Flatten as Flatten
from core.project.layers.dropout import Dropout as Dropout
from core.project.layers.batch_normalization import BatchNormalization as BatchNormalization
from core.project.layers.activation import Activation as Activation
from core.project.layers.leaky_relu import LeakyReLU as LeakyReLU
from core.project.layers.zero_padding2d import ZeroPadding2D as ZeroPadding2D
from core.project.layers.conv_block import ConvBlock as ConvBlock
from core.project.layers.residual import Residual as Residual
from core.project.layers.embedding import Embedding as Embedding
from core.project.layers.simple_rnn import SimpleRNN as SimpleRNN
from core.project.layers.gru import GRU as GRU
from core.project.layers.lstm import LSTM as LSTM
from core.project.layers.conv1d import Conv1D as Conv1D
from core.project.layers.max_pooling1d import MaxPooling1D as MaxPooling1D
from core.project.layers.global_max_pooling1d import GlobalMaxPooling1D as GlobalMaxPooling1D
from core.project.layers.global_average_pooling1d import GlobalAveragePooling1D as GlobalAveragePooling1D
from core.project.layers.positions import Positions as Positions
from core.project.layers.transformer import Transformer as Transformer
from core.project.layers.layer_normalization import LayerNormalization as LayerNormalization
from core.project.layers.pretrained import Pretrained as Pretrained
from core.project.layers.reshape import Reshape as Reshape
from core.project.layers.up_sampling2d import UpSampling2D as UpSampling2D
from core.project.layers.conv2d_transpose import Conv2DTranspose as Conv2DTranspose
# isort: on

# An encoder is no Keras class and has but one place in a stack, so the palette does not offer it.
KINDS: dict[str, type[base.BaseLayer]] = {
    name: kind
    for name, kind in globals().items()
    if isinstance(kind, type) and issubclass(kind, base.BaseLayer) and not kind.is_encoder
}

if TYPE_CHECKING:
    Layer = base.BaseLayer
else:
    # msgspec needs the union, to tell the kinds apart in a file.
    Layer = reduce(or_, KINDS.values(), Pretrained)


def shape_text(shape: Shape) -> str:
    return "×".join(number(side) for side in shape)
