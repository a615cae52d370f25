"""Usage: check.py [--renew] RECORDS LIBRARY...

Compares the interface of each shared library with its record in the folder RECORDS. Any difference
fails. --renew records what was added, but refuses a change that would break existing programs.
"""

import argparse
import copy
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

ABIDW = [
    *("abidw", "--exported-interfaces-only", "--drop-undefined-syms", "--type-id-style", "hash"),
    *("--no-architecture", "--no-corpus-path", "--no-elf-needed", "--no-parameter-names"),
]
PUBLIC_HEADERS = "include/tamis/"
PRIVATE_VERSION = "tamis_release_"  # how the version of a private symbol starts


def make_opaque(struct):
    del struct[:], struct.attrib["size-in-bits"]
    struct.set("is-declaration-only", "yes")


def with_their_types(declarations, types):
    found, pending = {}, list(declarations)
    while pending:
        for element in pending.pop().iter():
            key = element.get("type-id")
            if key and key not in found:
                found[key] = types[key]
                pending.append(types[key])
    return [*found.values(), *declarations]


def interface(library):
    """What abidw reads, without private types and without regard to which file defines what.

    Its own --drop-private-types tells headers by their base names, which private ones share."""
    corpus = ElementTree.fromstring(subprocess.check_output([*ABIDW, library]))
    units = corpus.findall("abi-instr")
    elements = [element for unit in units for element in unit]
    for element in elements:
        defined = element.tag == "class-decl" and "size-in-bits" in element.attrib
        if defined and PUBLIC_HEADERS not in element.get("filepath"):
            make_opaque(element)
    for element in corpus.iter():
        for place in ("filepath", "line", "column"):
            element.attrib.pop(place, None)
    for symbols in corpus.findall("*[elf-symbol]"):
        symbols[:] = [s for s in symbols if not s.get("version", "").startswith(PRIVATE_VERSION)]
        if not len(symbols):
            corpus.remove(symbols)

    exported = {symbol.get("name") for symbol in corpus.iter("elf-symbol")}
    declarations = [e for e in elements if e.get("elf-symbol-id", "").split("@")[0] in exported]
    if missing := exported - {declaration.get("name") for declaration in declarations}:
        sys.exit(f"{library} has no debug information on {min(missing)}")

    kept = with_their_types(declarations, {element.get("id"): element for element in elements})
    for unit in units:
        corpus.remove(unit)
    unit = ElementTree.SubElement(
        corpus, "abi-instr", {"address-size": "64", "path": "tamis.h", "language": "LANG_C11"}
    )
    unit[:] = sorted(kept, key=lambda e: (e.tag, e.get("name", ""), e.get("id", "")))
    return corpus


def save(corpus, path):
    ElementTree.indent(corpus, space="")
    # abidiff knows its format by the quotes.
    path.write_text(ElementTree.tostring(corpus, "unicode").replace('"', "'") + "\n")


def without_appended_members(corpus, recorded):
    """Cuts each struct that starts with its size down to the size that was recorded.

    A member in what was padding stays, since a program's `size` cannot tell whether it is set."""
    corpus = copy.deepcopy(corpus)
    sizes = {
        struct.get("name"): int(struct.get("size-in-bits"))
        for struct in recorded.iter("class-decl")
        if len(struct) and struct[0][0].get("name") == "size"
    }
    for struct in corpus.iter("class-decl"):
        size = sizes.get(struct.get("name"))
        if size and int(struct.get("size-in-bits", 0)) > size:
            struct[:] = [m for m in struct if int(m.get("layout-offset-in-bits")) < size]
            struct.set("size-in-bits", str(size))
    return corpus


def differences(record, corpus, *flags):
    with tempfile.TemporaryDirectory() as folder:
        save(corpus, present := Path(folder, "present.xml"))
        done = subprocess.run(["abidiff", *flags, record, present], capture_output=True, text=True)
    if done.returncode & 3:  # the bits for its own errors
        sys.exit(f"abidiff failed on {record}: {done.stderr}")
    return done.stdout if done.returncode else None


def check(library, record, renew):
    present = interface(library)
    recorded = ElementTree.parse(record).getroot() if record.exists() else Element("none")

    if recorded.get("soname") == present.get("soname"):
        old_part = without_appended_members(present, recorded)
        if breaks := differences(record, old_part, "--no-added-syms"):
            print(f"{breaks}{library.name}: this breaks programs that were built before.")
            print("Undo it, or raise the major version and run ./dev abi --renew")
            return False
        changes = differences(record, present, "--harmless")
    else:
        changes = f"There is no record of {present.get('soname')}.\n"

    if renew:
        save(present, record)
    elif changes:
        print(f"{changes}{library.name}: nothing breaks; record it with ./dev abi --renew")
        return False
    print(f"{library.name}: {len(present.findall('.//function-decl'))} functions, as recorded")
    return True


def main():
    parser = argparse.ArgumentParser(usage=__doc__.removeprefix("Usage: "))
    parser.add_argument("--renew", action="store_true")
    parser.add_argument("records", type=Path)
    parser.add_argument("libraries", type=Path, nargs="+")
    options = parser.parse_args()
    verdicts = [
        check(library, options.records / f"{library.stem}.xml", options.renew)
        for library in options.libraries
    ]
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main())
