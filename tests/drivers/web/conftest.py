import threading

import pytest

from tapwright.drivers.web.driver import WebDriver
from tests.drivers.web.harness import Phone, Site


@pytest.fixture(scope="session")
def _site():
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def site(_site):
    _site.requests.clear()
    _site.release = threading.Event()
    yield _site
    _site.release.set()


@pytest.fixture(scope="session")
def _shared_driver(chromium, tmp_path_factory):
    driver = WebDriver("", tmp_path_factory.mktemp("web"))
    yield driver
    driver.close(keep=False)


@pytest.fixture
def phone(_shared_driver, site):
    return Phone(_shared_driver, site)
