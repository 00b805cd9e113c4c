"""Memory and threads."""

import ctypes
import sys
import threading

import pytest

from muro._native import open_objects


class MallocInfo(ctypes.Structure):
    """glibc's `mallinfo2`, whose eighth number is the bytes in use."""

    _fields_ = (("numbers", ctypes.c_size_t * 10),)


@pytest.mark.skipif(sys.platform != "linux", reason="it asks glibc")
def test_ten_thousand_dropped_worlds_leak_nothing(m):
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = MallocInfo

    def usage_after(count):
        for _ in range(count):
            world = m.World()
            world.add("dynamic", m.Shape.ball(1))
            world.step()
            world.save()
        return open_objects(), mallinfo().numbers[7], sys.getallocatedblocks()

    before, after = usage_after(100), usage_after(10_000)
    assert after[0] == before[0]
    # The allocators keep caches. The least leak in each world would be 32 bytes, or one block.
    assert after[1] - before[1] < 10_000 * 8 and after[2] - before[2] < 10_000 / 4


def test_other_threads_run_during_a_step(m):
    """With so long an interval, the other thread runs only when this one gives the interpreter's lock up."""
    for x in range(40):
        m.world.add("dynamic", m.cube, position=m.v(x, 0.5), can_sleep=False)
    gate, ran = threading.Lock(), []
    gate.acquire()
    other = threading.Thread(target=lambda: ran.append(gate.acquire()))
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.release()
        for _ in range(1000):
            m.world.ticks()
        assert not ran
        while not ran and m.world.ticks() < 100_000:
            m.world.step()
        assert ran
    finally:
        sys.setswitchinterval(usual)
        other.join()


def test_threads_may_share_a_world(m):
    threads = [threading.Thread(target=lambda: [m.world.step() for _ in range(200)]) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        assert m.world.cast_ray(m.v(0, 1), m.v(0, -1), 9).distance == 1
        thread.join()
    assert m.world.ticks() == 600
