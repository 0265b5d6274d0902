import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

pytest.importorskip("viser")

from view_client import Client
from websockets.exceptions import InvalidStatus

from soilsim_core.viewer import Viewer


def test_it_takes_the_next_free_port_on_loopback_says_so_once_and_frees_it(capfd):
    with socket.create_server(("127.0.0.1", 0)) as taken, Viewer(port=taken.getsockname()[1]) as viewer:
        address = urlsplit(viewer.url)
        assert address.hostname == "127.0.0.1"
        assert address.port > taken.getsockname()[1]
    assert capfd.readouterr() == (f"Open {viewer.url} in a browser\n", "")
    with Viewer(port=address.port) as again:
        assert again.url == viewer.url


@pytest.mark.parametrize(("host", "port"), [("127.0.0.1", 65536), ("127.0.0.1", -1), ("", 0)])
def test_a_bad_address_is_refused(host, port):
    with pytest.raises(ValueError, match="must be"):
        Viewer(host, port)


def test_only_its_own_page_may_open_the_websocket(viewer):
    for origin in ("http://other.invalid", "http://127.0.0.1:1", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            Client(viewer.url, origin=origin)
    with Client(viewer.url, origin=viewer.url) as client:
        client.read_until(lambda: client.controls)


def test_the_page_is_served_only_under_a_local_name_and_may_reach_nothing_else(viewer):
    def get(host):
        connection = HTTPConnection(urlsplit(viewer.url).netloc)
        connection.request("GET", "/", headers={"Host": host})
        with connection.getresponse() as response:
            return response.status, response.read() and response.getheader("Content-Security-Policy")

    assert get("other.invalid:8080") == (403, None)
    for host in ("localhost:9000", "127.0.0.1", "[::1]:8080"):  # as through an ssh tunnel
        status, policy = get(host)
        assert status == 200
        assert "default-src 'self'" in policy
        assert "frame-ancestors 'none'" in policy


def test_no_public_tunnel_is_opened(viewer, monkeypatch):
    tunnels = []
    monkeypatch.setattr("viser._viser.ViserTunnel", lambda *address: tunnels.append(address))
    assert viewer.page.server.request_share_url() is None
    assert tunnels == []
