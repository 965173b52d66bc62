"""Sample the memory use of a process and its descendants."""

import threading

import psutil

from sparknames.course.memory import measure_memory_mb


class PeakMemoryMonitor:
    """Samples twice a second during a `with` block. `megabytes` is the highest sample."""

    def __init__(self, root_pid: int) -> None:
        self.root_process, self.megabytes = psutil.Process(root_pid), 0.0
        self._stop_event = threading.Event()
        self._thread = threading.Thread(target=self._sample_memory)

    def _sample_memory(self) -> None:
        while True:
            is_last_sample = self._stop_event.wait(0.5)
            processes = [self.root_process, *self.root_process.children(recursive=True)]
            self.megabytes = max(self.megabytes, measure_memory_mb(processes))
            if is_last_sample:
                return

    def __enter__(self) -> "PeakMemoryMonitor":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_event.set()
        self._thread.join()
