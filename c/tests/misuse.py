"""Writes a test in C that spoils each argument of each function in the header, one at a time.

Usage: misuse.py touchproof.h misuse.c

A function must succeed on the values of misuse.h. It must then refuse a NULL for each pointer that is not optional, a
NaN for each number that it reads, and a `reserved` that is not zero; and when it refuses, it must write no answer.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from pathlib import Path

# These are matched against "function.argument", with fields after it.
OPTIONAL = (
    r".*\.(warnings|options|groups|filter|anchor_b|base)|tp_(shape|world)_parse\.folder|tp_scene_add\.name"
    r"|.*_add(_joint)?\.id|tp_world_set_(velocity|force)\.(velocity|spin|force|torque)|tp_world_advance\.events"
)
MAY_BE_NAN = r".*\.joint\.(force|torque)|tp_shape_(point_cloud|height_field)\.(points|heights)"
# Where one argument's name or type does not tell a good value.
SPECIAL = {
    r"tp_shape_polygon\.points": "RING",
    r"tp_(scene|shape)_read\.path": 'EXAMPLES "/wedge.obj"',
    r"tp_world_read\.path": 'EXAMPLES "/diamond-and-square.json"',
    r"tp_robot_read\.path": "ARM",
    r"tp_shape_parse\.json": "SHAPE_JSON",
    r"tp_world_parse\.json": "WORLD_JSON",
    r"tp_pair_check_proof\.json": "given.proof",
    r"tp_(scene_add|robot_add_obstacle|robot_hold)\.name": '"new"',
    r"tp_robot_set_ignored\.a|.*\.link": '"base"',
    r"tp_robot_set_ignored\.b|.*\.name": '"known"',
    r"tp_(scene_set_ignored|world_init_joint)\.b": "given.ids[1]",
    r"tp_world_.*_joint\.id": "given.hinge",
    r"tp_shape_(convex|mesh)\.(vertex_)?count|.*\.joint_count": "4",
    r"tp_shape_height_field\.(rows|columns)": "2",
    r".*\.matrix": "IDENTITY",
    r".*\.base": "ZEROS",
    r".*\.urdf": "URDF",
    r".*\.folder": "EXAMPLES",
    r".*\.ring_sizes": "RING_SIZES",
    r".*\.ids": "given.ids",
}
BY_TYPE = {
    "double": "0.5",
    "bool": "true",
    "size_t": "1",
    "uint32_t": "3",
    "tp_id": "given.ids[0]",
    "tp_groups": "given.groups",
    "const double *": "NUMBERS",
    "const uint32_t *": "TRIANGLE",
    "const int32_t *": "CELL",
}
HANDLES = ("tp_shape", "tp_scene", "tp_robot", "tp_world")


@dataclass
class Variable:
    type: str
    name: str
    count: int

    @staticmethod
    def parse(text: str) -> "Variable":
        found = re.fullmatch(r"(.*?)(\w+)((?:\[\d+\])*)", text.strip())
        assert found, text
        return Variable(found[1].strip(), found[2], prod(map(int, re.findall(r"\d+", found[3]))))

    @property
    def base(self) -> str:
        return self.type.removeprefix("const ").rstrip(" *")


Structs = dict[str, list[Variable]]


def spoiled_fields(structs: Structs, struct: str, place: str, path: str) -> Iterator[tuple[str, str]]:
    """Each field's name, and a statement that spoils it."""
    for field in structs.get(struct, []):
        name, value = f"{path}.{field.name}", f"{place}.{field.name}"
        if field.name == "reserved":
            yield name, f"{value}[{field.count - 1}] = 1"
        elif field.type == "double" and not re.fullmatch(MAY_BE_NAN, name):
            yield from ((name, f"((double *)&{value})[{at}] = NAN") for at in sorted({0, field.count - 1}))
        elif "*" not in field.type:
            yield from spoiled_fields(structs, field.type, value, name)


def test_of(function: str, arguments: list[Variable], structs: Structs) -> str:
    setup, faults, unwritten, cleanup = [], [], [], []
    for argument in arguments:
        name, base, path = argument.name, argument.base, f"{function}.{argument.name}"
        special = next((value for pattern, value in SPECIAL.items() if re.fullmatch(pattern, path)), None)
        is_input = argument.type.startswith("const")
        if "*" in argument.type and not re.fullmatch(OPTIONAL, path):
            faults.append((path, f"{name} = NULL"))
        if argument.type == "double":
            faults.append((path, f"{name} = NAN"))

        if argument.type == "const double *":
            setup.append(f"double {name}_copy[16]; memcpy({name}_copy, {special or 'NUMBERS'}, sizeof {name}_copy);")
            value = f"{name}_copy"
            faults += [] if re.fullmatch(MAY_BE_NAN, path) else [(path, f"{name}_copy[0] = NAN")]
        elif base in HANDLES and "**" not in argument.type:
            value = f"given.{base[3:]}"
        elif "*" not in argument.type:
            value = special or BY_TYPE[argument.type]
        elif is_input and base in structs:
            setup.append(f"{base} {name}_copy = given.{base[3:]};")
            value = f"&{name}_copy"
            faults += spoiled_fields(structs, base, f"{name}_copy", path)
        elif is_input:
            value = special or BY_TYPE[argument.type]
        else:
            setup.append(f"{argument.type[:-1]} {name}_out[16]; memset({name}_out, UNWRITTEN, sizeof {name}_out);")
            value = f"{name}_out"
            unwritten.append(f"is_unwritten({name}_out, sizeof {name}_out)")
            if "**" in argument.type:
                cleanup.append(f"{base if base in HANDLES else 'tp'}_free({name}_out[0]);")
        setup.append(f"{argument.type} {name} = {value};")

    cases = "\n".join(f'case {at}: what = "{what}"; {code}; break;' for at, (what, code) in enumerate(faults, 1))
    body = "\n".join(setup)
    return f"""for (int fault = 0; fault <= {len(faults)}; ++fault) {{
        struct given given = prepared();
        const char *what = "{function}";
        {body}
        switch (fault) {{ {cases} }}
        const tp_status status = {function}({", ".join(argument.name for argument in arguments)});
        judge(what, fault > 0, status, {" && ".join(unwritten) or "true"});
        if (status == TP_OK) {{ {" ".join(cleanup)} }}
        release(given);
    }}"""


def main(header: str, output: str) -> None:
    text = re.sub(r"//.*", "", Path(header).read_text())
    structs = {
        name: [Variable.parse(field) for field in fields.split(";")[:-1]]
        for fields, name in re.findall(r"typedef struct \{(.*?)\} (\w+);", text, re.DOTALL)
    }
    functions = re.findall(r"tp_status (tp_\w+)\((.*?)\);", text, re.DOTALL)
    assert len(functions) > 100
    tests = [test_of(name, [*map(Variable.parse, arguments.split(","))], structs) for name, arguments in functions]
    frees = "".join(f"{name}(NULL);" for name in re.findall(r"void (tp_\w*free)\(", text))
    parts = [f"static void test_{at}(void) {{\n{test}\n}}" for at, test in enumerate(tests)]
    calls = "".join(f"test_{at}();" for at in range(len(tests)))
    ending = f"int main(void) {{ {calls} {frees} return failures > 0; }}\n"
    Path(output).write_text("\n".join(['#include "misuse.h"', *parts, ending]))


if __name__ == "__main__":
    main(*sys.argv[1:])
