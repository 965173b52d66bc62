"""Jupyter server settings for the course, used by `sparknames lab` and on Binder."""

import os
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager

# Each lesson's kernel uses about 150 MB without its JVM, and Binder's total limit is 2 GB.
MAX_KERNELS = 3
LOW_MEMORY_BYTES = 3 * 2**30


class WidgetStrippingContentsManager(AsyncLargeFileManager):
    """Removes saved widget views, whose models no longer exist, so the static fallbacks render."""

    async def get(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        model = await super().get(*arguments, **options)
        if model["type"] == "notebook" and model["content"]:
            for cell in model["content"]["cells"]:
                for output in cell.get("outputs", []):
                    output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
        return model


class LowMemoryKernelManager(AsyncMappingKernelManager):
    """Also culls each idle kernel that is not among the `MAX_KERNELS` most recently active."""

    async def cull_kernels(self) -> None:
        await super().cull_kernels()
        kernels: dict[str, Any] = {
            kernel_id: self.get_kernel(kernel_id) for kernel_id in self.list_kernel_ids()
        }
        for kernel_id in sorted(kernels, key=lambda kernel_id: kernels[kernel_id].last_activity)[
            :-MAX_KERNELS
        ]:
            if kernel_id in self and kernels[kernel_id].execution_state == "idle":
                await self.shutdown_kernel(kernel_id)


c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.ServerApp.contents_manager_class = WidgetStrippingContentsManager

# JupyterHub, and therefore Binder, sets MEM_LIMIT to the user's memory limit in bytes.
memory_limit = os.environ.get("MEM_LIMIT", "")
if memory_limit.isdecimal() and 0 < int(memory_limit) < LOW_MEMORY_BYTES:
    c.ServerApp.kernel_manager_class = LowMemoryKernelManager
    c.MappingKernelManager.cull_interval = 3
    c.MappingKernelManager.cull_idle_timeout = 24 * 3600  # Culling runs only if this is set.
