from pathlib import Path

import numpy as np
import pytest
import touchproof as tp

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"


@pytest.fixture
def data():
    if not DATA.is_dir():
        pytest.skip("the real files are not beside the checkout")
    return DATA


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def arm():
    robot = tp.Robot(ROOT / "examples/arm/arm.urdf")
    robot.add_obstacle("wall", tp.Shape.box([0.01, 1, 1]).at([0.5, 0, 0]))
    return robot
