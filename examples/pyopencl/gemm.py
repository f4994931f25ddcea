"""Multiplies two pyopencl arrays with Blastune's C library, and checks the product with NumPy.

    capi/install.sh ~/.local
    python3 examples/pyopencl/gemm.py ~/.local/lib/libblastune.so

PYOPENCL_CTX chooses the device.
"""
import ctypes
import sys
from ctypes import c_char_p, c_float, c_int, c_size_t, c_void_p

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array

ROW_MAJOR, NO_TRANS = 101, 111  # from blastune.h
MATRIX = [c_void_p, c_size_t, c_size_t]  # buffer, offset, leading dimension

blastune = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libblastune.so")
blastune.blastune_last_error.restype = c_char_p
blastune.blastune_sgemm.argtypes = [
    c_int, c_int, c_int, c_size_t, c_size_t, c_size_t,
    c_float, *MATRIX, *MATRIX, c_float, *MATRIX, c_void_p, ctypes.POINTER(c_void_p),
]


def matrix(array):
    """Gives the C arguments for a float32 matrix whose rows have no gaps."""
    if array.dtype != np.float32 or array.ndim != 2 or array.strides[1] != array.dtype.itemsize:
        raise ValueError("want a two-dimensional float32 array in row-major order")
    return array.base_data.int_ptr, array.offset // array.dtype.itemsize, array.strides[0] // array.dtype.itemsize


def matmul(queue, a, b):
    """Enqueues the product of a and b, and returns it as a new array."""
    (m, k), n = a.shape, b.shape[1]
    if b.shape[0] != k:
        raise ValueError(f"cannot multiply {a.shape} by {b.shape}")
    c = cl_array.empty(queue, (m, n), np.float32)
    event = c_void_p()
    if blastune.blastune_sgemm(ROW_MAJOR, NO_TRANS, NO_TRANS, m, n, k, 1, *matrix(a), *matrix(b),
                               0, *matrix(c), queue.int_ptr, ctypes.byref(event)):
        raise RuntimeError(blastune.blastune_last_error().decode())
    c.add_event(cl.Event.from_int_ptr(event.value, retain=False))
    return c


def main():
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    random = np.random.default_rng(1)
    a = random.standard_normal((300, 200), np.float32)
    b = random.standard_normal((200, 100), np.float32)

    # A slice is a view, and reaches Blastune as an offset.
    product = matmul(queue, cl_array.to_device(queue, a)[44:], cl_array.to_device(queue, b))

    np.testing.assert_allclose(product.get(), a[44:] @ b, atol=1e-3)
    print(f"{product.shape} on {queue.device.name}: all match")


if __name__ == "__main__":
    main()
