"""Times `quadink render` on generated drawings, from file to picture, beside ezdxf's drawing add-on.

Usage: python3 benches/drawing.py target/release/quadink   (needs `pip install ezdxf matplotlib`)
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import ezdxf
from ezdxf.addons.drawing import matplotlib as addon

COUNTS = [10_000, 100_000, 1_000_000]
# ezdxf is timed on the smallest alone.
PEER_COUNT = COUNTS[0]


def generate(path: Path, count: int) -> None:
    """A grid of distinct texts at mixed angles, of which every fourth is an MTEXT with a colour and a tolerance."""
    chance, columns = random.Random(1), int((1.6 * count) ** 0.5)
    with path.open("w") as out:
        out.write("0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1015\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n")
        for index in range(count):
            place = f"10\n{index % columns * 30}\n20\n{index // columns * 30}\n30\n0\n40\n2.5\n"
            if index % 4:
                kind, value = "Text", f"P-{index} %%c{chance.randint(1, 99)}\n50\n{chance.choice([0, 90, index % 360])}"
            else:
                kind, value = "MText", rf"Note {index}\P{{\C1;M8}}{{\H0.7x;\S+0.1^ -0.2;}}"
            out.write(f"0\n{kind.upper()}\n5\n{index + 4096:X}\n100\nAcDbEntity\n8\n0\n100\nAcDb{kind}\n{place}1\n{value}\n")
        out.write("0\nENDSEC\n0\nEOF\n")


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        drawing, picture = Path(folder, "drawing.dxf"), Path(folder, "drawing.png")
        for count in COUNTS:
            generate(drawing, count)
            command = [sys.argv[1], "render", drawing, "-o", picture]
            ours = min(seconds(lambda: subprocess.run(command, check=True, capture_output=True)) for _ in range(2))
            print(f"{count:>9,} texts: quadink {ours:.2f} s", flush=True)
            if count == PEER_COUNT:
                theirs = seconds(lambda: addon.qsave(ezdxf.readfile(drawing).modelspace(), picture, dpi=300))
                print(f"{count:>9,} texts: ezdxf {theirs:.1f} s, {theirs / ours:.0f} times as long", flush=True)
