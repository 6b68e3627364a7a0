"""The examples in the README, the manual and the docstrings are true."""

import doctest
import importlib
import inspect
import os
import re
import shlex
import shutil
import subprocess

import pytest
from support import COMMAND, ROOT, run

import nightmare
from nightmare._cli.commands import COMMANDS

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name)


@pytest.fixture
def in_scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)


def check_examples(text, name, names):
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, names, name, name, 0))
    assert result.attempted and not result.failed


@pages_with("pycon")
def test_python_examples(in_scratch_folder, page):
    if page.name == "recipes.md":
        pytest.importorskip("dask.array")
    check_examples("\n".join(blocks(page, "pycon")), page.name, {})


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pages_with("console")
def test_shell_examples(in_scratch_folder, page):
    define = f'nightmare() {{ {shlex.join(COMMAND)} "$@"; }}\n'
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, expected = example.partition("\n")
        script = define + command.replace("./run", "nightmare")
        done = subprocess.run(script, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert done.stdout == expected, command


@pytest.mark.parametrize("name", sorted(set(nightmare.__all__) - {"InputError", "LimitError", "Route", "Routes"}))
def test_docstring_examples(name):
    public = nightmare.reference.solve if name == "reference" else getattr(nightmare, name)
    home = importlib.import_module(public.__module__)
    check_examples(inspect.getdoc(public), name, {**vars(home), public.__name__: public})


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(command):
    status, out, _ = run(command, "--help")
    assert status == 0
    assert re.search(rf"examples?:\n +.*nightmare {command}", out)
    assert f"nightmare {command}" in (ROOT / "docs/cli.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
