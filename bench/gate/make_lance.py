"""Usage: make_lance.py BUILD_FOLDER

Writes orders.lance anew, from the first batch of the driver's orders. The dataset is kept in the
repository, as each release of pylance may encode it differently. Renew the baseline afterwards.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import lance
import pyarrow as pa

if __name__ == "__main__":
    driver = Path(sys.argv[1], "tamis-gate").resolve()
    dataset = Path(__file__).with_name("orders.lance")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([driver, "count"], input=b"scalar scan/ipc-count\n", cwd=folder, check=True)
        orders = pa.ipc.open_file(f"{folder}/orders.arrow").get_batch(0)
        shutil.rmtree(dataset, ignore_errors=True)
        lance.write_dataset(orders, dataset, data_storage_version="2.1")
    shutil.rmtree(dataset / "_transactions", ignore_errors=True)
