"""The lines of vector.c, for each way to mark a vector."""


def vector_seeds(*_):
    for name, lines in {
        "list": ["VECTOR(2)", "", "2", "v", "+l", "f"],
        "large-list": ["", "v:VECTOR(2, DOUBLE)", "", "v", "+L", "g"],
        "fixed-list": ["", "", "", "v", "+w:3", "f"],
        "binary": ["vector( +4 , int8, FIXED_BYTES,)", "", "", "v", "w:4"],
        "footer": ["", "u:VECTOR(8, DOUBLE), v : VECTOR(3, FLOAT)", "", "v", "w:12"],
        "in-struct": ["VECTOR(2, INT8)", "", "", "v", "+w:2", "c", "", "+s"],
        "in-list": ["VECTOR(1, DOUBLE)", "", "", "item", "w:8", "", "", "+l"],
        "no-vector": ["BLOB", "", "", "v", "+l", "w:2", "lance.bfloat16"],
    }.items():
        yield name, "\n".join(lines).encode()
