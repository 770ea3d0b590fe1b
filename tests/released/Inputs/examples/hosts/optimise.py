"""How slow may the shop's desk be, if nobody is to spend more than 10 s there in the first hour?

    devsc build examples/shop.devs --lib shared -o libshop.so
    python3 examples/hosts/optimise.py ./libshop.so
"""

import bisect
import ctypes
import sys
from ctypes import POINTER, byref, c_int64, c_void_p

SECOND = 1_000_000_000  # SHOP_TICKS_PER_SECOND
MILLISECOND = SECOND // 1000


class Params(ctypes.Structure):
    _fields_ = [("service", c_int64)]


Waited = ctypes.CFUNCTYPE(None, c_void_p, c_int64, c_int64)

# ctypes takes every argument and result for an int unless it is told what shop.h says.
shop = ctypes.CDLL(sys.argv[1])
shop.shop_defaults.restype = Params
shop.shop_create.argtypes = [POINTER(Params), c_void_p, POINTER(c_void_p)]
shop.shop_on_waited.argtypes = [c_void_p, Waited, c_void_p]
shop.shop_run_until.argtypes = [c_void_p, c_int64]
shop.shop_report_backlog.argtypes = [c_void_p, POINTER(c_int64)]
shop.shop_error.argtypes = shop.shop_destroy.argtypes = [c_void_p]
shop.shop_error.restype = ctypes.c_char_p


def simulate(service: int) -> tuple[int, int]:
    """The longest stay, and the backlog at the end."""
    params, model, backlog = shop.shop_defaults(), c_void_p(), c_int64()
    params.service = service
    stays: list[int] = []
    callback = Waited(lambda user, time, stay: stays.append(stay))  # must outlive the run

    def check(status: int) -> None:
        if status != 0:
            raise RuntimeError(shop.shop_error(model).decode(errors="replace"))

    try:
        check(shop.shop_create(params, None, byref(model)))
        shop.shop_on_waited(model, callback, None)
        check(shop.shop_run_until(model, 3600 * SECOND))
        check(shop.shop_report_backlog(model, byref(backlog)))
    finally:
        shop.shop_destroy(model)
    return max(stays), backlog.value


services = range(0, 10 * SECOND, MILLISECOND)
slowest = services[bisect.bisect(services, 10 * SECOND, key=lambda service: simulate(service)[0]) - 1]
longest, backlog = simulate(slowest)
print(f"service {slowest / SECOND} s: longest stay {longest / SECOND} s, backlog {backlog}")
