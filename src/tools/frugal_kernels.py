"""Bounds the number of kernels on Binder, where a closed tab leaves its kernel running.

Jupyter's own culling waits for a timeout, and lessons opened in quick succession would use up the
memory before it ends.
"""

from typing import Any

from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from traitlets import Integer

# The current lesson and the one before it. More may run, but only while they are open or busy.
MOST_KERNELS = 2


class FrugalKernelManager(AsyncMappingKernelManager):
    """Makes room by shutting down kernels that are idle and whose tabs have all been closed."""

    # These are defaults and not settings, so that the host's own idle shutdown stays in force.
    cull_idle_timeout = Integer(600).tag(config=True)
    cull_interval = Integer(10).tag(config=True)

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # The kernels with no tab, in the order of closing. A new kernel that no tab has
        # connected to yet is not among them.
        self._closed: dict[str, None] = {}

    def notify_connect(self, kernel_id: str) -> None:
        super().notify_connect(kernel_id)
        self._closed.pop(kernel_id, None)

    def notify_disconnect(self, kernel_id: str) -> None:
        super().notify_disconnect(kernel_id)
        if kernel_id in self and self.kernel_model(kernel_id)["connections"] == 0:
            self._closed[kernel_id] = None

    # The method is asynchronous in the class above, and is typed as in its blocking ancestor.
    async def start_kernel(self, **kwargs: Any) -> str:  # type: ignore[override]
        await self._shrink_to(MOST_KERNELS - 1)
        return str(await super().start_kernel(**kwargs))

    async def cull_kernels(self) -> None:
        await super().cull_kernels()
        await self._shrink_to(MOST_KERNELS)

    async def _shrink_to(self, count: int) -> None:
        for kernel_id in list(self._closed):
            # A tab may have come back, or a kernel gone, while the last one was shutting down.
            if len(self) <= count or kernel_id not in self._closed or kernel_id not in self:
                continue
            if self.kernel_model(kernel_id)["execution_state"] != "busy":
                del self._closed[kernel_id]
                self.log.info("Shutting down abandoned kernel %s to free its memory.", kernel_id)
                await self.shutdown_kernel(kernel_id)
