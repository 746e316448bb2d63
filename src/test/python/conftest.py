"""Fixtures: a real kernel, a real JupyterLab and a real browser. Run with ./lab test python."""

import os
import signal
import sys
from pathlib import Path

import pytest
from selenium import webdriver

from checkout import NOTEBOOKS, ROOT
from drivers import Cells, JupyterLab
from notebook_runner import start_kernel
from small_checkout import SmallCheckout

# A run started in the background inherits Ctrl+C as ignored, and would pass that on to the
# programs that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def lab(tmp_path):
    return SmallCheckout(tmp_path)


@pytest.fixture(scope="module")
def kernel():
    """The lab's kernel, started in notebooks/ and shared by the tests of one file."""
    with start_kernel(NOTEBOOKS if NOTEBOOKS.exists() else ROOT) as started:
        yield Cells(started)


@pytest.fixture(scope="module")
def jupyterlab(tmp_path_factory):
    """JupyterLab as ./lab sets it up, serving an empty folder and trusting no notebook."""
    with JupyterLab(tmp_path_factory.mktemp("jupyterlab")) as server:
        yield server


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Headless Firefox."""
    programs = Path(sys.prefix, "bin")
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    # On Linux, bin/firefox is a shell script, which geckodriver refuses.
    binary = programs / "FirefoxApp" / "firefox"
    options.binary_location = str(binary if binary.exists() else programs / "firefox")
    # Firefox expects GTK and ALSA from the system. ALSA comes with the learner's JDK.
    libraries = [Path(sys.prefix, "lib"), Path(os.environ["LAB_PYTHON"]).parents[1] / "lib"]
    environment = {
        **os.environ,
        "HOME": str(tmp_path_factory.mktemp("firefox")),
        "LD_LIBRARY_PATH": os.pathsep.join(map(str, libraries)),
    }
    service = webdriver.FirefoxService(str(programs / "geckodriver"), env=environment)
    with webdriver.Firefox(options, service) as firefox:
        firefox.set_window_size(1280, 1000)
        yield firefox
