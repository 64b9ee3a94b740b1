"""How long `check` takes in a real kernel, against running a cell that does nothing."""

import tempfile
import time

from jupyter_client.manager import start_new_kernel

from cardbook.course import editions
from cardbook.course.book import Book


def main(folder: str) -> None:
    """Time every exercise's second check, from sending the cell to the last of its output."""
    manager, client = start_new_kernel(cwd=folder)

    def seconds(code: str) -> float:
        start = time.perf_counter()
        reply = client.execute_interactive(code, output_hook=lambda message: None)
        if reply["content"]["status"] != "ok":
            raise RuntimeError(f"{code}: {reply['content']['evalue']}")
        return time.perf_counter() - start

    try:
        for chapter in Book().chapters:
            times = {}
            manager.restart_kernel(now=True)  # each notebook has a kernel of its own
            client.wait_for_ready()
            for cell in editions.solved(chapter).cells:
                if cell.cell_type == "code":
                    seconds(cell.source)
                    if (call := cell.source.partition("\n")[0]).startswith("check("):
                        times[call] = seconds(call)
            slowest, idle = max(times, key=times.__getitem__), min(map(seconds, ["pass"] * 5))
            ratio = f"{times[slowest] / idle:.0f} times an empty cell"
            print(f"{chapter.name:16} {times[slowest]:.3f} s, {ratio}: {slowest}")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:  # some lessons write a file
        main(scratch)
