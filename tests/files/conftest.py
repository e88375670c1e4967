import pytest

import tapwright
from tests.files.examples import SKILL


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Check text or bytes as the file w.yaml, with the skill send-message beside it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "skills").mkdir()
    (tmp_path / "skills" / "send-message.yaml").write_text(SKILL)

    def check(content):
        (tmp_path / "w.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tapwright.Workspace().check("w.yaml")

    return check
