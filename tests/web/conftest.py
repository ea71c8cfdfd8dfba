import pytest
from serving import Server


@pytest.fixture(scope="session")
def server(shared_cache, ctrl_c_interrupts, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("games")) as running:
        yield running
