"""Usage: prepare.py FOLDER

Copies the headers to the folder as Doxygen should read them, with docs/reference.md as the front page.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
INCLUDE = ROOT / "include"

# These only let the code of VexCL's users compile, and docs/from-vexcl.md says which code that is.
SHIMS = {"backend_names.hpp", "conversion_traits.hpp", "host_builtins.hpp", "odeint.hpp", "proto_names.hpp"}

# What Doxygen would misread or show badly, and what it gets in place of that.
RESPELLINGS = {
    r"^VEX_CONSTANT\((\w+), (.*)\);$": r"const vex_constant_\1 \1; ///< \2",
    r"/\*\* ": "/** @brief ",
    r"^(///.*\nusing) detail::(kernel_cache);": r"\1 \2 = detail::object_cache<index_by_context, backend::kernel>;",
    r"^protected:$": "private:",
    r"requires (Operation::is_lvalue)$": r"requires(\1)",
    # A class would be listed with every header that declares it in advance.
    r"^template <class \w+>\nclass \w+;$": "",
    # Bases that it cannot resolve.
    r",\s+public detail::members_of<T>::type| : public graph<>": "",
    # It would take these overloads for those of reals, and show their constraints.
    r"^VEXIL_COMPLEX\(.*": "",
    # The helpers and the deleted overloads within the macros that declare operators.
    r"^    template <> +\\\n    struct detail::(?:.*\n)*?    \}; +\\\n": "",
    r"^    template <.*\n    void operator .*= delete;.*$": r"\\",
}

OPENING_COMMENT = re.compile(r"(?://.*\n)*")
DETAIL = re.compile(r"^namespace ((?:vex::)?detail[\w:]*) \{\n(.*?)^\} // namespace \1$", re.M | re.S)
EXPOSED_CLASS = re.compile(r"^(?:///[^\n]*\n)*/// @exposed\n.*?^\};\n", re.M | re.S)
BOUNDARY = re.compile(
    r"^(?:(?:inline )?namespace [\w:]+ \{$|\} // namespace [\w:]+$|(?<=\n\n)(?P<heading>(?:// (?!NOLINT).*\n)+)$)", re.M
)


def uncommented(comment: str) -> str:
    """Lines that are indented become a block of code."""
    return re.sub(r"^// ?", "", comment.replace("//   ", "//     "), flags=re.M)


def page_of(header: str) -> str:
    return "header_" + re.sub(r"\W", "_", header)


def included(directive: re.Match[str]) -> str:
    return OPENING_COMMENT.sub("", (INCLUDE / directive[1]).read_text(), count=1)


def exposed_part(namespace: re.Match[str]) -> str:
    """All that stays of a namespace `detail`: the classes whose members users reach under other names."""
    classes = "".join(EXPOSED_CLASS.findall(namespace[2]))
    return f"namespace {namespace[1]} {{\n{classes}}} // namespace {namespace[1]}" if classes else ""


def within_page(text: str, page: str) -> str:
    """Puts the declarations on a page. A comment that stands alone heads those up to the next, or to a namespace."""
    enter = f"/** @addtogroup {page} */\n/** @{{ */\n"
    leave = "\n/** @} */\n"
    has_heading = False

    def crossed(boundary: re.Match[str]) -> str:
        nonlocal has_heading
        ended = leave if has_heading else ""
        has_heading = bool(boundary["heading"])
        if has_heading:
            return f"{ended}/** @name\n{uncommented(boundary['heading'])}*/\n/** @{{ */\n"
        return f"{ended}{leave}{boundary[0]}\n{enter}"

    text = BOUNDARY.sub(crossed, text)
    return enter + text + leave * (1 + has_heading)


def header_for_users(name: str) -> str:
    """The header on whose page the public names of this one stand."""
    if name.startswith("vexcl/detail/"):
        return "vexcl/vexcl.hpp"
    if name == "vexil/compiled/algorithms/fft.hpp":
        return "vexil/fft/functions.hpp"
    return "vexil/vexil.hpp" if re.search("/(compiled|detail)/", name) else name


def prepared(name: str, text: str) -> str:
    header = header_for_users(name)
    page = page_of(header)
    opening = OPENING_COMMENT.findall(text)[0]
    body = DETAIL.sub(exposed_part, text.removeprefix(opening))
    body = re.sub(r"^#include <(.*\.inc)>$", included, body, flags=re.M)
    for pattern, replacement in RESPELLINGS.items():
        body = re.sub(pattern, replacement, body, flags=re.M)

    introduction = ""
    if header == name and (opening or "namespace" in body):
        summary = re.sub(r"\A((?:(?!\n\n)[^.]|\.\S)*\.)\s", r"\1\n\n", uncommented(opening))  # its first sentence
        introduction = f"/** @defgroup {page} {name}\n@brief {summary}*/\n"
    return f"/** @file */\n{introduction}{within_page(body, page)}" if introduction or header != name else ""


def front_page() -> str:
    """The manual's other pages are not beside it there, so links to them become their names."""
    text = (ROOT / "docs/reference.md").read_text()
    text = re.sub(r"\[([^]]+)\]\((\w[\w-]*\.md)[^)]*\)", r"\1 (`docs/\2`)", text)
    return re.sub(r"`(vex(?:il|cl)/[\w/]+\.hpp)`", lambda found: "@ref " + page_of(found[1]), text)


def main() -> None:
    folder = Path(sys.argv[1])
    for path in INCLUDE.rglob("*.hpp"):
        name = path.relative_to(INCLUDE).as_posix()
        if path.name not in SHIMS:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(prepared(name, path.read_text()))
    (folder / "reference.md").write_text(front_page())


main()
