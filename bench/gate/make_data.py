"""Usage: make_data.py BUILD_FOLDER

Writes orders.lance and orders.parquet anew, from the first batch of the driver's orders. They are
kept in the repository, as each release of pylance or pyarrow may encode them differently. Renew the
baseline afterwards.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import lance
import pyarrow as pa
import pyarrow.parquet as pq

if __name__ == "__main__":
    driver = Path(sys.argv[1], "tamis-gate").resolve()
    dataset = Path(__file__).with_name("orders.lance")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([driver, "count"], input=b"scalar scan/ipc-count\n", cwd=folder, check=True)
        orders = pa.ipc.open_file(f"{folder}/orders.arrow").get_batch(0)
        shutil.rmtree(dataset, ignore_errors=True)
        lance.write_dataset(orders, dataset, data_storage_version="2.1")
        coded = ["day", "quantity", "discount", "mode"]
        pq.write_table(
            pa.table(orders),
            dataset.with_suffix(".parquet"),
            max_rows_per_page=4096,
            use_dictionary=coded,
        )
    shutil.rmtree(dataset / "_transactions", ignore_errors=True)
