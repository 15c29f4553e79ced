"""Telling the files that we wrote from those that a user wrote or edited."""

from pathlib import Path

import pytest

from streamfuse.errors import InputError
from streamfuse.storage import records

pytestmark = pytest.mark.usefixtures("here")
FOLDER = Path("results/x")


def foreign(name, text="theirs"):
    (path := FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def ours(name, text="ours"):
    (path := FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    (draft := Path("draft")).write_text(text)
    records.put_in_place(draft, path, records.Record(""))
    return path


def edited(name):
    return foreign(name, ours(name).read_text().upper())


def with_a_damaged_record(name):
    Path(records.record_path(path := ours(name))).write_text('{"digest": ')
    return path


@pytest.mark.parametrize("make", [foreign, edited, with_a_damaged_record])
def test_a_published_file_that_may_be_the_users_is_not_replaced(make):
    paths = [ours("a.csv"), make("b.csv"), make("tables/c.md")]
    with pytest.raises(InputError, match=r"way: results/x/b\.csv, results/x/tables/c\.md\. "):
        records.refuse_to_replace_others(map(str, paths))


def test_our_own_missing_empty_and_cached_files_may_be_replaced():
    paths = [ours("a.csv"), FOLDER / "b.csv", foreign("c.csv", ""), edited("cache/seed-1/d.json")]
    records.refuse_to_replace_others(map(str, paths))


def test_a_file_stays_ours_if_we_are_stopped_while_replacing_it(monkeypatch):
    path, rename = ours("a.csv", "old"), Path.replace

    def stopped(draft, target):
        if target == path:
            raise InterruptedError
        return rename(draft, target)

    monkeypatch.setattr(Path, "replace", stopped)
    with pytest.raises(InterruptedError):
        ours("a.csv", "new")
    assert path.read_text() == "old"
    assert records.is_ours(path)
    assert not records.is_as_written(path, records.read_record(path))


def test_removing_our_files_leaves_those_of_others():
    kept = [ours("wanted.csv"), foreign("notes.txt"), edited("edited.csv"), foreign("own/a.csv")]
    texts, unwanted = [path.read_text() for path in kept], ours("unwanted.csv")
    records.remove_ours(FOLDER, but=["wanted.csv"])
    assert [path.read_text() for path in kept] == texts
    assert not unwanted.exists()
    assert records.read_record(unwanted) is None
    assert records.is_ours(kept[0])
