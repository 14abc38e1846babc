"""The README's and the manual's examples run as typed."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT
from PIL import Image
from skimage.data import coffee

from foodzoo.report.zoo_tables import with_tables

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.fixture
def kitchen(tmp_path, dishes, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(coffee()).save("lunch.jpg")
    shutil.copytree(dishes, "photos")
    (tmp_path / "menu.txt").write_text("coffee\nramen\n")


def readme_commands(with_menu):
    lines = [line for block in blocks(PAGES[0], "sh") for line in block.splitlines() if line.startswith("foodzoo ")]
    return [shlex.split(line, comments=True)[1:] for line in lines if ("--menu" in line) == with_menu]


@pytest.mark.download
@pytest.mark.parametrize("with_menu", [False, pytest.param(True, marks=pytest.mark.siglip)])
def test_the_readmes_commands(with_menu, kitchen, cli):
    assert {cli(*command)[0] for command in readme_commands(with_menu)} == {0}


@pytest.mark.download
def test_the_python_examples(kitchen, capsys):
    for example in (example for page in PAGES for example in blocks(page, "python")):
        exec(example, {})
        assert capsys.readouterr().out


@pytest.mark.parametrize(
    "options", [["--model", "locrec_resnet50_food101"], pytest.param([], marks=pytest.mark.download)]
)
def test_the_quickstart(options):
    printed = subprocess.check_output([sys.executable, ROOT / "examples/quickstart.py", *options], text=True)
    assert printed.startswith("<ndarray>: ") and (options or " at [" in printed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    assert with_tables(text) == text, "run tools/ship.py tables"
    assert all((page.parent / link).exists() for link in re.findall(r"\]\((?!http)([^)#]+)", text))
