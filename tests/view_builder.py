"""Writers of atc's JSON and torchair's .pbtxt, which share no code with our readers."""

import json

from google.protobuf import text_encoding, text_format

NOT_IN_JSON = {"output", "data_offset", "data", "workspace", "workspace_bytes", "weight_size", "size", "bt"}  # fmt: skip


def atc_json(model, indent=2):
    return json.dumps(as_json(model), indent=indent, sort_keys=True)


def as_json(message):
    fields = {}
    for field, value in message.ListFields():
        if field.name in NOT_IN_JSON:
            continue
        if hasattr(value, "items"):
            item = field.message_type.fields_by_name["value"]
            fields[field.name] = [{"key": key, "value": single(item, value[key])} for key in value]
        elif hasattr(value, "extend"):
            fields[field.name] = [element(field, each) for each in value]
        elif not field.message_type or value.ByteSize():
            fields[field.name] = single(field, value)
    return fields or None


def single(field, value):
    if isinstance(value, bytes):
        return text_encoding.CEscape(value, False)
    return f"{value:g}" if isinstance(value, float) else element(field, value)


def element(field, value):
    if field.message_type:
        return as_json(value)
    if field.enum_type:
        return field.enum_type.values_by_number[value].name
    return value.decode(errors="ignore") if isinstance(value, bytes) else value


def torchair_pbtxt(graph, *, by_tensorflow=False):
    """With `by_tensorflow`, a node's attributes go through a map, as in early torchair."""
    lines = []
    for op in graph.op:
        attrs = list(op.attr.items())
        attrs += [(f"[i]{desc.name}", desc) for desc in op.input_desc]
        attrs += [(f"[o]{desc.name}", desc) for desc in op.output_desc]
        lines += ["node {", f'name: "{op.name}"', f'op: "{op.type}"']
        for edge in op.input:
            lines.append(f'input: "^{edge[:-3]}"' if edge.endswith(":-1") else f'input: "{edge}"')
        for key, value in sorted(dict(attrs).items()) if by_tensorflow else attrs:
            text = text_format.MessageToBytes(value)
            quoted = f'"{text_encoding.CEscape(text, False)}"' if by_tensorflow else repr(text)[1:]
            lines += ["attr {", f'key: "{key}"', "value {", f"s: {quoted}", "}", "}"]
        lines.append("}")
    return "\n".join(lines) + "\n"
