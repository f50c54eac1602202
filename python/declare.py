"""Writes the module that tells cffi what the public header declares: declare.py HEADER MODULE."""

import re
import sys
from pathlib import Path

from cffi import FFI

FROM_LIBC = "void free(void *); char *strdup(const char *);"


def main(header: str, module: str) -> None:
    text = Path(header).read_text(encoding="utf-8")
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.DOTALL)
    ffi = FFI()
    ffi.cdef(re.sub(r"^#.*", "", text, flags=re.MULTILINE) + FROM_LIBC)
    ffi.set_source("epca._ffi", None)
    ffi.emit_python_code(module)


main(*sys.argv[1:])
