"""Usage: undocumented.py XML_FOLDER

Lists the public names in Doxygen's output that have no comment, and fails if there are any.
One comment serves all the overloads of a name in one header.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

# These mean what they do throughout C++.
CONVENTIONAL = re.compile(r"operator\b.*|~\w+|begin|end|empty|(const_)?iterator|(value|size|key|mapped)_type")


def has_comment(element: ElementTree.Element) -> bool:
    parts = element.findall("briefdescription") + element.findall("detaileddescription")
    return any("".join(part.itertext()).strip() for part in parts)


def header_of(element: ElementTree.Element) -> str:
    location = element.find("location")
    return "" if location is None else location.get("declfile", location.get("file", ""))


def names_in(compound: ElementTree.Element) -> Iterator[tuple[str, str, bool]]:
    """Gives the header of each declaration, its name, and whether it has a comment."""
    kind = compound.get("kind")
    scope = compound.findtext("compoundname", "").partition("<")[0].strip()
    if compound.get("prot") == "private" or kind in ("dir", "page"):
        return
    if kind == "group":
        yield compound.findtext("title", ""), "the header itself", has_comment(compound)
    elif kind in ("class", "struct", "concept"):
        yield header_of(compound), scope, has_comment(compound)

    for member in compound.iterfind(".//memberdef[@prot='public']"):
        name = member.findtext("name", "")
        is_constructor = kind in ("class", "struct") and name == scope.rpartition("::")[2]
        is_device_half = member.get("kind") == "variable" and name == "device"  # of a dual functor
        if not (is_constructor or is_device_half or member.get("kind") == "friend" or CONVENTIONAL.fullmatch(name)):
            yield header_of(member), member.findtext("qualifiedname", name), has_comment(member)


def main() -> None:
    documented: dict[tuple[str, str], bool] = {}
    for path in Path(sys.argv[1]).glob("*.xml"):
        for compound in ElementTree.parse(path).iterfind("compounddef"):
            for header, name, commented in names_in(compound):
                documented[header, name] = commented or documented.get((header, name), False)

    if not documented:
        sys.exit("Doxygen found no names")
    missing = [f"include/{header}: {name} has no comment" for (header, name), has in documented.items() if not has]
    if missing:
        sys.exit("\n".join(sorted(missing)))


main()
