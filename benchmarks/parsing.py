"""Whether the short cut for regular lines pays: CPU seconds to read a million rows of a list.

python -m benchmarks.parsing
"""

import io
import time
from unittest import mock

import numpy as np

from printer_char.formats.sources import read_tables
from printer_char.formats.text import cells

ROWS = 1_000_000
REPEATS = 10  # Of the same rows, which take longer to make than to read.


def lists() -> dict[str, bytes]:
    tonals = np.random.default_rng(0).uniform(0, 100, (ROWS // REPEATS, 4)).round(2).tolist()
    plain = "".join("{},{},{},{}\n".format(*row) for row in tonals) * REPEATS
    named = "".join('"a patch",{},{},{},{}\n'.format(*row) for row in tonals) * REPEATS
    cgats = "CGATS.17\nBEGIN_DATA_FORMAT\nNAME C M Y K\nEND_DATA_FORMAT\nBEGIN_DATA\n{}END_DATA\n"
    texts = {
        "numbers": "C,M,Y,K\n" + plain,
        "names and numbers": "NAME,C,M,Y,K\n" + named,
        "decimal commas": "C;M;Y;K\n" + plain.replace(",", ";").replace(".", ","),
        "CGATS": cgats.format(named.replace(",", "\t")),
    }
    return {name: text.encode() for name, text in texts.items()}


def seconds(data: bytes) -> float:
    start = time.process_time()
    table = next(read_tables(io.BytesIO(data), "list"))
    assert sum(len(block.numbers(table.layout.device)) for block in table.blocks) == ROWS
    return time.process_time() - start


def main() -> None:
    print("| List | With the short cut, s | Line by line, s |\n|---|---|---|")
    for name, data in lists().items():
        with mock.patch.object(cells, "regular_block", return_value=None):
            careful = seconds(data)
        print(f"| {name} | {seconds(data):.2f} | {careful:.2f} |")


if __name__ == "__main__":
    main()
