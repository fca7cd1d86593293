"""Fails if a crate in the dependency graph cannot be used under a permissive licence."""

import json
import re
import subprocess
import sys

PERMISSIVE = {
    "0BSD",
    "Apache-2.0",
    "Apache-2.0 WITH LLVM-exception",
    "Bitstream-Vera",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "ISC",
    "MIT",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
}


def is_permissive(expression: str) -> bool:
    """Evaluates an SPDX expression, innermost parentheses first. Older crates write OR as a slash."""
    while group := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(group[0], "MIT" if is_permissive(group[1]) else "other")
    choices = re.split(r" OR |/", expression)
    return any(all(name.strip() in PERMISSIVE for name in choice.split(" AND ")) for choice in choices)


def main() -> None:
    metadata = subprocess.check_output(["cargo", "metadata", "--format-version=1", "--all-features", "--locked"])
    packages = json.loads(metadata)["packages"]
    refused = [f"{each['name']}: {each['license']}" for each in packages if not is_permissive(each["license"] or "")]
    if refused:
        sys.exit("These crates have no permissive licence:\n" + "\n".join(refused))
    print(f"All {len(packages)} crates have a permissive licence.")


if __name__ == "__main__":
    main()
