"""Adding bytecode to the browser edition's archives, for the modules that every kernel imports.

Otherwise the browser compiles them at every start. Only Pyodide's own Python can write bytecode
that it will read, so the build runs this file in Pyodide, under Node.
"""

import py_compile
import sys
import tempfile
from importlib import import_module
from importlib.util import cache_from_source
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

_FIXED = py_compile.PycInvalidationMode.UNCHECKED_HASH  # unpacking gives the files new dates
_IMPORTED = (
    "micropip",
    "IPython.core.shellapp",
    "pytest",
    "cardbook.notebook",
    "cardbook.explaining.findings",
)


def add_bytecode(archive: Path, home: str, used: set[str]) -> None:
    """Compile those files of an archive that are `used`, as they are named once it is at `home`."""
    with ZipFile(archive, "a", ZIP_DEFLATED) as files, tempfile.TemporaryDirectory() as scratch:
        for name in files.namelist():
            if (path := f"{home}/{name}") in used and name.endswith(".py"):
                target = cache_from_source(name) if archive.suffix == ".whl" else f"{name}c"
                source = files.extract(name, scratch)
                py_compile.compile(
                    source, f"{source}c", path, doraise=True, invalidation_mode=_FIXED
                )
                files.write(f"{source}c", target)


if __name__ == "__main__":
    for module in _IMPORTED:
        import_module(module)
    imported = {getattr(each, "__file__", "") for each in list(sys.modules.values())}
    for each in [*Path.cwd().glob("*.whl"), Path("python_stdlib.zip")]:
        ending = "site-packages" if each.suffix == ".whl" else ".zip"
        add_bytecode(each, next(entry for entry in sys.path if entry.endswith(ending)), imported)
