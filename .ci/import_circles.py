"""Fails if the Rust files of one crate import each other in a circle.

A file imports the file that defines a name it uses. A re-export is followed to that file, and is no import itself.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

NOT_CODE = re.compile(r"""//[^\n]*|r#".*?"#|\br"[^"]*"|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'""", re.DOTALL)
USE = re.compile(r"(\bpub(?:\([^)]*\))? )?\buse ([^;]+);")
PATH = re.compile(r"\b\w+(?:::\w+)+")
DEFINITION = re.compile(r"^(?:pub(?:\([^)]*\))? )?(?:const )?(?:struct|enum|trait|type|fn|const|static) (\w+)", re.M)


def used_paths(tree: str) -> Iterator[Module]:
    """Every path of a `use` tree such as `a::{b, c::{d as e}}`."""
    path: list[str] = []
    openings = [0]
    for token in [*re.findall(r"\w+|[{},*]", re.sub(r" as \w+", "", tree)), ","]:
        if token == "{":
            openings.append(len(path))
        elif token in ",}":
            if len(path) > openings[-1]:
                yield tuple(path[:-1] if path[-1] == "self" else path)
            del path[openings[-1] :]
            if token == "}":
                openings.pop()
                del path[openings[-1] :]
        else:
            path.append(token)


class Crate:
    """The code of each module of a crate, without its tests."""

    def __init__(self, source: Path) -> None:
        self.code: dict[Module, str] = {}
        for file in source.rglob("*.rs"):
            parts = file.relative_to(source).with_suffix("").parts
            if parts[-1] not in ("tests", "main"):
                code = NOT_CODE.sub("", file.read_text()).split("#[cfg(test)]\nmod tests {")[0]
                self.code[parts[:-1] if parts[-1] in ("mod", "lib") else parts] = code

    def home(self, module: Module, path: Module) -> Module | None:
        """The module that defines what `path` names in `module`, or None if another crate does."""
        if not path:
            return module
        name, rest = path[0], path[1:]
        inner = {"crate": (), "self": module, "super": module[:-1]}.get(name, (*module, name))
        if inner in self.code and rest:
            return self.home(inner, rest)
        if name == "*" or name in DEFINITION.findall(self.code[module]):
            return module
        for _, tree in USE.findall(self.code[module]):
            for used in used_paths(tree):
                if used[-1] == name and used[0] != name:
                    return self.home(module, used + rest)
                if used[-1] == "*" and name in DEFINITION.findall(self.code.get(module + used[:-1], "")):
                    return module + used[:-1]
        return None

    def imports(self, module: Module) -> set[Module]:
        code = self.code[module]
        body = USE.sub("", code)
        words = set(re.findall(r"\w+", body))
        paths = [tuple(path.split("::")) for path in PATH.findall(body)]
        for is_public, tree in USE.findall(code):
            paths += (path for path in used_paths(tree) if not is_public or path[-1] in words)
        homes = (self.home(module, path) for path in paths if path[0] != "Self")
        return {home for home in homes if home is not None and home != module}


def circles(imports: dict[Module, set[Module]]) -> set[frozenset[Module]]:
    reach = {module: set(direct) for module, direct in imports.items()}
    for middle in reach:
        for reached in reach.values():
            if middle in reached:
                reached |= reach[middle]
    return {frozenset(other for other in reach[one] if one in reach[other]) for one in reach if one in reach[one]}


def main() -> int:
    found = 0
    for source in sorted(Path("crates").glob("*/src")):
        crate = Crate(source)
        imports = {module: crate.imports(module) for module in crate.code}
        for circle in sorted(circles(imports), key=sorted):
            found += 1
            print(f"{source}: these files import each other in a circle")
            for module in sorted(circle):
                others = ", ".join(sorted("/".join(other) or "lib" for other in imports[module] & circle))
                print(f"  {'/'.join(module) or 'lib'} -> {others}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
