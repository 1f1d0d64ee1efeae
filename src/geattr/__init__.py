from geattr._data_type import DataType
from geattr._errors import *
from geattr._generated import ge as _generated
from geattr._generated.ge import *

__all__ = list(_generated.__all__)
