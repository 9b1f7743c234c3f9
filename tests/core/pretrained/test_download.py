"""Getting the file, from a stand-in for the hub on this computer or from a folder."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from core.cli import arguments
from core.data.pretrained import weights_file
from core.data.pretrained.download import download
from core.problems import Problem

CONTENTS = bytes(range(256)) * 4096


@pytest.fixture(autouse=True)
def small_file(monkeypatch):
    monkeypatch.setattr(weights_file, "BYTES", len(CONTENTS))
    monkeypatch.setattr(weights_file, "SHA256", hashlib.sha256(CONTENTS).hexdigest())


@pytest.fixture
def hub(monkeypatch):
    from huggingface_hub import constants

    class Hub(BaseHTTPRequestHandler):
        status, body = 200, CONTENTS

        def do_HEAD(self):
            asked.append(dict(self.headers))
            self.send_response(self.status)
            for name, value in {
                "Content-Length": len(self.body),
                "ETag": '"a"',
                "X-Repo-Commit": "0" * 40,
            }.items():
                self.send_header(name, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.body)

        def log_message(self, *given):
            pass

    asked = Hub.asked = []
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("HF_TOKEN", "private")
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield Hub
        server.shutdown()


def test_it_arrives_with_progress_and_sends_nothing_of_the_users(hub, capsys):
    shares = []
    assert download(shares.append).read_bytes() == CONTENTS == weights_file.read()
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1
    assert "private" not in str(hub.asked) and "tensorflow" not in str(hub.asked)
    hub.asked.clear()
    assert arguments.run(["download", "--json"], None) == 0
    assert json.loads(capsys.readouterr().out) == [str(weights_file.own_path())] and not hub.asked


@pytest.mark.parametrize(
    ("status", "body"),
    [(404, b""), (403, b""), (200, b"<html>Log in</html>"), (200, CONTENTS[::-1]), (200, CONTENTS * 2)],
    ids=["gone", "forbidden", "a login page", "other bytes", "too long"],
)
def test_a_failed_download_leaves_nothing(hub, status, body):
    hub.status, hub.body = status, body
    with pytest.raises(Problem, match="could not be downloaded"):
        download(lambda share: None)
    assert not weights_file.own_path().parent.exists()


def test_a_cancelled_download_leaves_nothing(hub):
    def cancel(share):
        raise Problem("Cancelled", "")

    with pytest.raises(Problem, match="Cancelled"):
        download(cancel)
    assert not weights_file.is_present()


def test_a_damaged_file_is_named_and_fetched_again(hub):
    weights_file.install(CONTENTS).write_bytes(CONTENTS[::-1])
    with pytest.raises(Problem, match="damaged"):
        weights_file.read()
    assert arguments.run(["download"], None) == 0 and weights_file.read() == CONTENTS


def test_it_is_found_in_a_folder_under_any_name(tmp_path, capsys):
    (tmp_path / "a" / "b").mkdir(parents=True)
    (tmp_path / "model.safetensors").write_bytes(CONTENTS[::-1])
    assert arguments.run(["download", "--from", str(tmp_path)], None) == arguments.BAD_INPUT
    assert "is not in" in capsys.readouterr().err and not weights_file.is_present()
    (tmp_path / "a" / "b" / "cópia (1)").write_bytes(CONTENTS)
    assert arguments.run(["download", "--from", str(tmp_path)], None) == 0
    assert weights_file.read() == CONTENTS
