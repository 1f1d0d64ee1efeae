"""What is in a model's weights: their list, their numbers, and their export to NumPy's files."""

from geattr._analysis.weights.export import save_weights
from geattr._analysis.weights.listing import WeightInfo, list_weights
from geattr._analysis.weights.values import TensorValues, tensor_values, weight_values

__all__ = [
    "TensorValues",
    "WeightInfo",
    "list_weights",
    "save_weights",
    "tensor_values",
    "weight_values",
]
