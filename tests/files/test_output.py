import os
import sys
from pathlib import Path

import pytest

from goap import InputError
from goap.files import atomic_output, check_writable


def test_the_file_changes_only_at_the_end(saved, tmp_path):
    path = saved("old")
    with atomic_output(path) as draft:
        draft.write_text("new")
        assert (path.read_text("utf-8"), draft.suffix) == ("old", path.suffix)
    assert path.read_text("utf-8") == "new"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("raised", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "Full"), InputError)],
)
def test_a_failure_leaves_the_old_file(saved, tmp_path, raised, seen):
    path = saved("old")
    with pytest.raises(seen), atomic_output(path) as draft:
        draft.write_text("half")
        raise raised
    assert path.read_text("utf-8") == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_checking_refuses_early_and_leaves_nothing(tmp_path):
    check_writable(tmp_path / "new.png")
    check_writable(os.devnull)
    with pytest.raises(InputError, match="does not exist"):
        check_writable(tmp_path / "nowhere" / "new.png")
    with pytest.raises(InputError, match="is a folder"):
        check_writable(tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and modes")
def test_a_link_and_the_files_mode_survive(saved, tmp_path):
    path, link = saved("old"), tmp_path / "link"
    path.chmod(0o600)
    link.symlink_to(path)
    with atomic_output(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), path.read_text("utf-8"), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def lock(monkeypatch, locked):
    """As on Windows, where a file that a program holds open can be neither moved nor replaced."""
    for name in ("rename", "replace"):

        def move(source, target, real=getattr(Path, name)):  # noqa: B008
            if locked in (source, target):
                raise PermissionError(13, "The file is being used by another process")
            return real(source, target)

        monkeypatch.setattr(Path, name, move)


def test_a_locked_file_is_refused_early_and_checking_leaves_a_file_as_it_was(saved, monkeypatch):
    path = saved("old")
    before = path.stat()
    check_writable(path)
    assert (path.stat().st_mtime_ns, path.stat().st_ino) == (before.st_mtime_ns, before.st_ino)
    lock(monkeypatch, path)
    with pytest.raises(InputError, match="another program has the file open"):
        check_writable(path)
    assert list(path.parent.iterdir()) == [path]


def test_the_result_is_kept_if_the_file_is_locked_during_the_work(saved, monkeypatch):
    path = saved("old")
    with pytest.raises(InputError, match="another program") as caught, atomic_output(path) as draft:
        draft.write_text("new")
        lock(monkeypatch, path)
    (kept,) = set(path.parent.iterdir()) - {path}
    assert (path.read_text("utf-8"), kept.read_text("utf-8")) == ("old", "new")
    assert kept.suffix == path.suffix and str(caught.value).endswith(str(kept))
