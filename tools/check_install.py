"""Run the main job in an installed copy, from outside the checkout, on every instruction set that the CPU has.

With --extras, use each optional dependency too.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import nightmare
from nightmare._kernels import cpu

assert Path(nightmare.__file__).is_relative_to(sys.prefix), f"{nightmare.__file__} is not an installed copy"
assert Path(nightmare.__file__).with_name("py.typed").exists()
command = Path(sys.executable).with_name("nightmare")
grids = [grid for side in (8, 9, 40, 150) for grid in nightmare.generate(20, (side, side), seed=1)]
expected = [nightmare.reference.solve(grid) for grid in grids]
assert nightmare.solve_many(grids).tolist() == expected
assert [getattr(nightmare.route(grid), "steps", -1) for grid in grids] == expected

with tempfile.TemporaryDirectory() as folder:
    for name, format in [("grids.txt", "hdu"), ("grids.npy", "npy")]:
        count = 20 if format == "npy" else len(grids)
        nightmare.write(grids[:count], Path(folder, name), format=format)
        for isa in cpu.available_isas():
            out = subprocess.check_output([command, name], cwd=folder, env={**os.environ, "NIGHTMARE_ISA": isa})
            assert list(map(int, out.split())) == expected[:count], isa
    assert b"main" in subprocess.check_output([command, "export", "--judge", "hdu", "--language", "c"], cwd=folder)
    subprocess.run([command, "testset", "--judge", "zoj", "set"], cwd=folder, check=True, capture_output=True)
    if "--extras" in sys.argv:
        from distributed import Client

        assert nightmare.draw(grids[0]).width > 0
        study = ["survey", "--size", "8x8", "--count", "2000", "--seed", "1", "--resets", "0.1,0.2"]
        study += ["--walls", "0.2", "-o", "-"]
        with Client(processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as client:
            shared = subprocess.check_output([command, *study, "--scheduler", client.scheduler.address], cwd=folder)
        assert subprocess.check_output([command, *study, "--plot", "plot.png"], cwd=folder) == shared
        assert Path(folder, "plot.png").stat().st_size
print(f"works: Python {sys.version.split()[0]}, NumPy {np.__version__}, {', '.join(cpu.available_isas())}")
