"""Reading and merging configuration files, with one plain message for a mistake."""

import re
from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from streamfuse.config.schema import Settings
from streamfuse.errors import InputError
from streamfuse.sources import PACKAGE
from streamfuse.typed_files import read_text

# A wheel carries the workflow inside the package; a checkout has it at its root.
WORKFLOW_ROOT = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
DEFAULT_FILE = WORKFLOW_ROOT / "config.yaml"
LOCAL_FILE = Path("config.yaml")
BUILTIN_FILE = PACKAGE / "config" / "builtin.yaml"
# Word processors curl quotes. An apostrophe inside a word is left as it is.
CURLED = re.compile(r"[\u00a0\u201c\u201d]|(?<!\w)[\u2018\u2019]|[\u2018\u2019](?!\w)")
PLAIN = str.maketrans("\u00a0\u2018\u2019\u201c\u201d", " ''\"\"")
Keys = dict[str, Any]  # as typed, before validation


class _Loader(yaml.SafeLoader):
    """Refuses repeated keys, and leaves typing to the schema: `no` is a word and `010` a name."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value).casefold()) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} appears twice", key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


def _whole_number(loader: _Loader, node: Any) -> int | str:
    text = str(node.value)
    return int(text) if text.lstrip("-").isdigit() and str(int(text)) == text else text


_Loader.add_constructor("tag:yaml.org,2002:int", _whole_number)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
_Loader.add_constructor(
    "tag:yaml.org,2002:bool",
    lambda _, node: {"true": True, "false": False}.get(node.value.lower(), node.value),
)


def read_file(path: Path) -> Keys:
    text = CURLED.sub(lambda match: match[0].translate(PLAIN), read_text(path).expandtabs(4))
    try:
        content = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        hint = " Write Windows paths with / or in single quotes." if "escape" in str(error) else ""
        raise InputError(f"{path}, line {line}: {error.problem}.{hint}") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML: {error}") from error
    if not isinstance(content, dict | None):
        raise InputError(f"{path} must hold `key: value` lines.")
    return content or {}


def merged(base: Any, overlay: Any) -> Any:
    """Maps merge, whatever their keys' letter case; anything else replaces."""
    if not isinstance(base, dict) or not isinstance(overlay, dict | None):
        return overlay
    result, spellings = dict(base), {str(key).casefold(): key for key in base}
    for key, value in (overlay or {}).items():
        key = spellings.get(str(key).casefold(), key)
        result[key] = merged(base.get(key), value)
    return result


def _lowered(section: Any) -> Keys:
    return {str(key).lower(): v for key, v in section.items()} if isinstance(section, dict) else {}


def _message(error: Any) -> str:
    keys = [str(key) for key in error["loc"] if key != "[key]"]
    plainer = {"missing": "this key is required", "too_short": "it needs at least one value"}
    text = plainer.get(error["type"], error["msg"]).removeprefix("Value error, ")
    if text.startswith(("Input", "String")):
        text = f"{error['input']!r} is not allowed; it {text.split(maxsplit=1)[1]}"
    return f"{'.'.join(keys) or 'top level'}: {text}"


def validate(content: Keys) -> Settings:
    try:
        return Settings.model_validate(content)
    except ValidationError as error:
        raise InputError(f"Configuration: {_message(error.errors()[0])}") from error


def gather(files: Iterable[Path | str], overrides: Keys, use_local: bool = True) -> Keys:
    """Built-in values, then the working folder's config.yaml, then `files`, then `overrides`."""
    shipped = merged(read_file(BUILTIN_FILE), read_file(DEFAULT_FILE))
    local = read_file(LOCAL_FILE) if use_local and LOCAL_FILE.exists() else {}
    # An experiment that the user's own file defines in full owes nothing to ours of that name.
    for name, experiment in _lowered(_lowered(local).get("experiments")).items():
        if "study" in _lowered(experiment):
            shipped["experiments"].pop(name, None)
    return dict(
        reduce(merged, [local, *(read_file(Path(file)) for file in files), overrides], shipped)
    )
