"""A graph's work never outlives the call that started it."""

import asyncio

import pytest

from sayso.runners.hosted.loop import GraphLoops


@pytest.mark.parametrize("turns", range(1, 5))
def test_a_call_that_is_cancelled_as_it_starts_leaves_no_work_running(turns):
    loops = GraphLoops()
    running = []

    async def work():
        running.append(True)
        try:
            await asyncio.Event().wait()
        finally:
            running.clear()

    async def is_running():
        return bool(running)

    async def scenario():
        call = asyncio.create_task(loops.call(work))
        for _ in range(turns):
            await asyncio.sleep(0)
        call.cancel()
        with pytest.raises(asyncio.CancelledError):
            await call
        return await loops.call(is_running)  # on the same loop, and so after the work has begun

    assert not asyncio.run(scenario())
