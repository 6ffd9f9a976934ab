"""A package with a subpackage for every folder, for files that their own names cannot import.

`a/game.py` and `b/game.py` cannot both be the module `game`. The second is imported here, under a
name that spells its folder in hexadecimal, so that a worker process finds it by that name too.
"""

import os
import sys
from importlib.machinery import ModuleSpec

__path__: list[str] = []


def module_name(folder: str, stem: str) -> str:
    return f"{__name__}.{os.fsencode(folder).hex()}.{stem}"


class _Finder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        parent, _, folder = name.rpartition(".")
        if parent != __name__:
            return None
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [os.fsdecode(bytes.fromhex(folder))]
        return spec


sys.meta_path.append(_Finder)
