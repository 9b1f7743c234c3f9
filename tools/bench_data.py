"""Time the reading of large tables and photo folders: python tools/bench_data.py [preview] [load] [photos]

Each figure comes from a fresh process, so imports count. The files are generated in a temporary folder.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
FRUIT = ROOT.parent / "shared" / "data" / "samples" / "fruit"
REPEATS = 3
SIZE = 64


def write_table(path: Path, rows: int, brazilian: bool) -> None:
    """47 measurements with 1% gaps, a whole number, a category and a class."""
    rng = np.random.default_rng(0)
    line = ",".join(["%.4f"] * 47) + ",%d,%s,%s\n"
    with path.open("w", encoding="utf-8", newline="") as file:

        def write(text: str) -> None:
            file.write(text.replace(",", ";").replace(".", ",") if brazilian else text)

        write(",".join([*(f"x{i}" for i in range(47)), "age", "city", "label"]) + "\n")
        for first in range(0, rows, 10_000):
            count = min(10_000, rows - first)
            numbers = np.where(rng.random((count, 47)) < 0.01, np.nan, rng.normal(50, 20, (count, 47)))
            ages, cities = rng.integers(18, 90, count), rng.choice(["São Paulo", "Recife", "Belém"], count)
            cells = zip(numbers.tolist(), ages, cities, rng.choice(["yes", "no"], count), strict=True)
            write("".join(line % (*row, *others) for row, *others in cells).replace("nan", ""))


def write_photos(folder: Path, count: int, size: tuple[int, int] | None) -> None:
    """The sample photos over and over, as they are or enlarged with some grain."""
    from PIL import Image

    photos = sorted(FRUIT.glob("*/*.jpg"))[:: 10 if size else 1]
    rng = np.random.default_rng(0)
    for index in range(count):
        photo = photos[index % len(photos)]
        path = folder / photo.parent.name / f"{index}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        if not size:
            shutil.copy(photo, path)
        elif index < len(photos):
            grainy = rng.normal(np.asarray(Image.open(photo).resize(size)), 2)
            Image.fromarray(grainy.clip(0, 255).astype(np.uint8)).save(path, quality=85)
        else:
            shutil.copy(path.with_stem(str(index % len(photos))), path)


def job(name: str, path: Path) -> Callable[[], object]:
    from core.project.project import Project
    from core.samples.dataset import load
    from core.samples.importing import read_data, report, with_imported

    if name == "keras":
        from keras.utils import image_dataset_from_directory

        return lambda: sum(
            1 for _ in image_dataset_from_directory(path, image_size=(SIZE, SIZE), verbose=False)
        )

    def opened() -> object:
        """As in the window, data is shown once it is known whether it can train."""
        project = with_imported(Project(), read_data(path, SIZE))
        loaded = load(project)
        return report(project.source.own_contents) if name == "preview" else loaded

    return opened


def watch(work: Callable[[], object]) -> dict[str, float]:
    """Run it on a thread, as the window does, and see how long the main thread is kept waiting."""
    from concurrent.futures import ThreadPoolExecutor

    process, stall, memory = psutil.Process(), 0.0, 0
    began = last = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        done = threading.Event()
        future = pool.submit(work)
        future.add_done_callback(lambda _future: done.set())
        while not done.wait(0.01):
            now = time.perf_counter()
            stall, last, memory = max(stall, now - last), now, max(memory, process.memory_info().rss)
        future.result()
    return {"seconds": time.perf_counter() - began, "GB": memory / 1e9, "stall": stall}


def measure(title: str, name: str, path: Path) -> float:
    command = [sys.executable, __file__, "--one", name, str(path)]
    runs = [
        json.loads(subprocess.run(command, capture_output=True, check=True).stdout) for _ in range(REPEATS)
    ]
    seconds, memory, stall = (
        statistics.median(run[key] for run in runs) for key in ("seconds", "GB", "stall")
    )
    print(f"{title:52} {seconds:6.2f} s {memory:5.2f} GB   longest stall {stall * 1000:4.0f} ms", flush=True)
    return seconds


def main(wanted: list[str], scratch: Path) -> None:
    for name, rows in (("preview", 100_000), ("load", 1_000_000)):
        for brazilian in (False, True) if name in wanted else ():
            write_table(scratch / "table.csv", rows, brazilian)
            measure(
                f"{name} {rows:,} × 50, decimal {'commas' if brazilian else 'points'}",
                name,
                scratch / "table.csv",
            )
    if "photos" in wanted and not FRUIT.is_dir():
        print(f"photos: skipped, since there is no {FRUIT}")
    elif "photos" in wanted:
        for title, size in (("as published, about 348×348", None), ("1024×768", (1024, 768))):
            write_photos(scratch / title, 5000, size)
            ours = measure(f"5,000 photos {title}", "load", scratch / title)
            theirs = measure("  one pass of image_dataset_from_directory", "keras", scratch / title)
            print(f"  {theirs / ours:.2f} times as fast")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        print(json.dumps(watch(job(sys.argv[2], Path(sys.argv[3])))))
    else:
        with tempfile.TemporaryDirectory() as folder:
            main(sys.argv[1:] or ["preview", "load", "photos"], Path(folder))
