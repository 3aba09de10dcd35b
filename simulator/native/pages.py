"""A long range of addresses, of which only the part that is used takes memory.

Linux and macOS hand out a page when it is first touched. Windows sets aside memory or swap for all that is mapped,
which for a dozen workers is more than a laptop has. So there it is only reserved, and a part is committed before use.
"""

import ctypes
import mmap
import sys
import weakref

if sys.platform == "win32":
    _COMMIT, _RESERVE, _DECOMMIT, _RELEASE, _READ_WRITE = 0x1000, 0x2000, 0x4000, 0x8000, 4
    _kernel, _RANGE = ctypes.WinDLL("kernel32"), (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_uint32)
    _allocate = ctypes.WINFUNCTYPE(ctypes.c_void_p, *_RANGE, ctypes.c_uint32)(("VirtualAlloc", _kernel))
    _free = ctypes.WINFUNCTYPE(ctypes.c_int, *_RANGE)(("VirtualFree", _kernel))

    class Pages:
        is_lazy = False

        def __init__(self, size: int) -> None:
            self.start: int = _allocate(None, size, _RESERVE, _READ_WRITE)
            if not self.start:
                raise MemoryError
            self.bytes = memoryview((ctypes.c_char * size).from_address(self.start)).cast("B")
            weakref.finalize(self, _free, self.start, 0, _RELEASE).atexit = False  # A thread may still be playing.

        def commit(self, address: int, size: int) -> None:
            if not _allocate(address, size, _COMMIT, _READ_WRITE):
                raise MemoryError

        def give_back(self, address: int, size: int) -> None:
            _free(address, size, _DECOMMIT)

else:

    class Pages:
        is_lazy = True
        """Whether a page costs nothing until it is touched, even once it is committed."""

        def __init__(self, size: int) -> None:
            self._mapping = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
            self.start, self.bytes = (
                ctypes.addressof(ctypes.c_char.from_buffer(self._mapping)),
                memoryview(self._mapping),
            )

        def commit(self, address: int, size: int) -> None:
            """Must come before these bytes are read or written."""

        def give_back(self, address: int, size: int) -> None:
            """Returns whole pages to the system. They must be committed again before they are used."""
            self._mapping.madvise(mmap.MADV_DONTNEED, address - self.start, size)
