"""Writes `.om` containers from the format's description, sharing no code with the reader."""

import struct

import geattr
from support import wire

VERSION_1, VERSION_2 = 0x10000000, 0x20000000


def table(partitions, wide):
    """Partitions are (type, bytes), or (type, size) for a last one that the caller appends."""
    sizes = [data if isinstance(data, int) else len(data) for _, data in partitions]
    junk = b"\xee" * 4 * wide  # Padding need not be zero, and offsets need not be right.
    entries = [
        struct.pack("<I", number) + junk + struct.pack("<QQ" if wide else "<II", 999, size)
        for (number, _), size in zip(partitions, sizes, strict=True)
    ]
    bodies = [data for _, data in partitions if not isinstance(data, int)]
    return b"".join([struct.pack("<I", len(partitions)), junk, *entries, *bodies])


def container(*models, version=VERSION_2, wide=True, model_type=0, name=b"net", extra_size=0):
    body = b"".join(table(partitions, wide) for partitions in models)
    header = bytearray(256)
    struct.pack_into("<4sII", header, 0, b"IMOD", 256, version)
    header[82] = model_type
    header[84 : 84 + len(name)] = name
    if version == VERSION_2:
        struct.pack_into("<I", header, 156, len(models))
    else:
        header[177:204] = b"\xee" * 27  # A mobile header keeps other fields here.
    if wide and model_type != 3:
        struct.pack_into("<Q", header, 184, len(body) + extra_size)
    else:
        struct.pack_into("<I", header, 76, len(body) + extra_size)
    return bytes(header) + body


def coded_key(index):
    digits = []
    while index or not digits:
        index, digit = divmod(index, 127)
        digits.append(digit + 1)
    return "".join(map(chr, [0, *digits]))


def compressed(model, names=None, strings=None, *, with_tables=True):
    """Return a compressed copy. `names` (name to flag) and `strings` (to index) are shared tables."""
    model = geattr.ModelDef.FromString(wire(model))
    names, strings = {} if names is None else names, {} if strings is None else strings
    indexes = {name: index for index, name in enumerate(names)}
    for op in (op for graph in model.graph for op in graph.op):
        for attrs in (holder.attr for holder in (op, *op.input_desc, *op.output_desc)):
            entries = {key: wire(attrs[key]) for key in sorted(attrs)}
            attrs.clear()
            for key, entry in entries.items():
                old = geattr.AttrDef.FromString(entry)
                names.setdefault(key, old.HasField("s") or old.list.val_type == 1)
                new = attrs[coded_key(indexes.setdefault(key, len(indexes)))]
                if old.HasField("s"):
                    new.i = strings.setdefault(old.s, len(strings))
                elif old.list.val_type == 1:
                    new.list.val_type = 2
                    new.list.i.extend(strings.setdefault(each, len(strings)) for each in old.list.s)
                else:
                    new.CopyFrom(old)
    if with_tables:
        model.attr["om_compress_version"].i = 1
        for key, field, tag, values in [
            ("attr_name_enum", "s", 1, [name.encode() for name in names]),
            ("attrs_use_string_value", "b", 4, names.values()),
            ("attr_value_enum", "s", 1, strings),
        ]:
            model.attr[key].list.val_type = tag
            getattr(model.attr[key].list, field).extend(values)
    return model


def field(number, payload):
    """Encode one length-delimited protobuf field with a number below 16."""
    size, digits = len(payload), bytearray()
    while size > 127:
        size, digit = divmod(size, 128)
        digits.append(digit | 128)
    return bytes([number << 3 | 2, *digits, size]) + payload


def merge_weights(model, data):
    """Point the example's Const into a WEIGHTS_DATA partition, and return that."""
    tensor = model.graph[-1].op[1].attr["value"].t
    tensor.data, tensor.desc.data_offset, tensor.desc.weight_size = b"", 512, len(data)
    return bytes(512) + data


def kernel_store(*kernels):
    """Return a TBE_KERNELS partition, given each kernel's name and binary."""
    return b"".join(
        struct.pack("<III", 0x5D776EFD, len(name), len(binary)) + name + binary
        for name, binary in kernels
    )


def write_sparse(path, partitions, weights_size):
    """Write an `.om` that ends in so many zero bytes of weights, which take no room on disk."""
    with path.open("wb") as file:
        file.write(container([*partitions, (1, weights_size)], extra_size=weights_size))
        file.truncate(file.tell() + weights_size)
    return path
