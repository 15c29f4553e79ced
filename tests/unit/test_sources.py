"""Which edits to the code make a job run again."""

import ast
import importlib.util
import shutil
import subprocess
import sys

import pytest

from streamfuse.likelihoods import LIKELIHOODS
from streamfuse.sources import PACKAGE, own_modules

FILES = {
    "step.py": '''"""A step."""
from streamfuse.helper import GAIN

class Loud:
    """A class."""
    def of(self, x):
        """A method."""
        return GAIN * x, "unit"  # a comment
''',
    "step/page.html": "<p>Loud</p>",
    "helper.py": "GAIN = 2\n",
    "unrelated.py": "OTHER = 1\n",
}


@pytest.fixture
def digest_after(tmp_path, monkeypatch):
    """The digest of a step in a small package, as a new process would find it after an edit."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (package := tmp_path / "streamfuse").joinpath("step").mkdir(parents=True)
    spec = importlib.util.spec_from_file_location(
        "sources", shutil.copy(PACKAGE / "sources.py", package)
    )

    def digest(old="", new=""):
        assert any(old in text for text in FILES.values())
        for name, text in FILES.items():
            (package / name).write_text(text.replace(old, new))
        spec.loader.exec_module(sources := importlib.util.module_from_spec(spec))
        return sources.code_digest("streamfuse.step")

    return digest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a comment", "another"),
        ("A step.", "Reworded."),
        ("A class.", "Reworded."),
        ('        """A method."""\n', ""),
        ("GAIN = 2", "# a comment\n\nGAIN = (\n    2\n)"),
        ('"unit"', "'unit'"),
        ("OTHER = 1", "OTHER = 2"),
    ],
)
def test_the_digest_ignores_comments_docstrings_layout_and_other_modules(digest_after, old, new):
    assert digest_after() == digest_after(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("GAIN * x", "GAIN + x"),
        ('"unit"', '"units"'),
        ('"""A method."""', "x += 1"),
        ("GAIN = 2", "GAIN = 3"),
        ("GAIN = 2", "GAIN = 2.0"),
        ("<p>", "<p hidden>"),
    ],
)
def test_the_digest_follows_statements_imports_and_templates(digest_after, old, new):
    assert digest_after() != digest_after(old, new)


def with_code(modules):
    """Ours, less the packages that only hold other modules."""
    bare = {
        ".".join(path.parent.relative_to(PACKAGE.parent).parts)
        for path in PACKAGE.rglob("__init__.py")
        if all(map(is_docstring, ast.parse(path.read_bytes()).body))
    }
    return {name for name in modules if name.startswith("streamfuse.")} - bare


def is_docstring(statement):
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


@pytest.mark.parametrize("step", sorted(path.stem for path in PACKAGE.glob("steps/[a-z]*.py")))
def test_a_steps_fingerprint_covers_what_it_imports(step):
    module = f"streamfuse.steps.{step}"
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    on_demand = {"streamfuse.audio.ffmpeg", "streamfuse.audio.cuts"}
    # The search loads every likelihood. Each joins the fingerprint of the jobs that use it.
    searches = "streamfuse.hmm.fusion" in own_modules(module)
    parts = map(LIKELIHOODS.module, LIKELIHOODS.names) if searches else []
    assert with_code(loaded) == with_code(own_modules(module, *parts)) - on_demand
    assert any(name.startswith("pandas") for name in loaded) == (
        step == "examples" or "figure" in step
    )
    assert any(name.startswith("jax") for name in loaded) == (step == "network")
