"""The manual is run: its recipes, commands and programs, in order, in a copy of the bundled recipes' folder."""

import re
import shlex
import shutil

import pytest
from helpers import RECIPES, ROOT, contents

# The plugin's page and the steps' examples have tests of their own.
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUN_HERE = [page for page in PAGES if page.stem not in ("plugins", "steps")]
BLOCK = re.compile(r"^```(\w+) ?(?:title=)?(\S*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^[ -]*(?:run: )?geopipe ([^#>\n]*)(?:> \S+)?(?:# exits with (\d))?$", re.MULTILINE)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", [page for page in RUN_HERE if blocks(page)], ids=lambda page: page.stem)
def test_what_a_page_shows_works(page, cli, tmp_path):
    shutil.copytree(RECIPES, tmp_path, dirs_exist_ok=True)
    said = ""
    for language, name, text in blocks(page):
        if language == "sh" or name == "workflow":
            commands = COMMAND.findall(text)
            assert len(commands) == len(re.findall(r"(?<![/\w])geopipe ", text)), text
            for arguments, status in commands:
                done = cli(*shlex.split(arguments))
                assert done.status == int(status or 0), f"{arguments}\n{done.out}{done.err}"
                said = " ".join((done.out + done.err).split())
        elif name:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        elif language == "yaml":
            (tmp_path / "shown.yaml").write_text(text, encoding="utf-8")
            done = cli("run", "shown.yaml")
            assert done.status == 0, done.out + done.err
        elif language == "python":
            exec(text, {})
        else:
            assert " ".join(text.split()) in said


def test_the_step_reference_is_current(cli, tmp_path):
    assert cli("steps", "--manual", "made").status == 0
    kept = {path: content for path, content in contents(ROOT / "docs").items() if path.startswith("steps")}
    assert kept == contents(tmp_path / "made"), "run: geopipe steps --manual docs"
    assert "\n## kriging\n" in cli("steps", "--markdown").out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        text = (page.parent / target if target else page).read_text(encoding="utf-8")
        headings = [
            re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in re.findall(r"(?m)^#+ (.*)", text)
        ]
        assert not anchor or anchor in headings, f"{target}#{anchor}"


def test_every_bundled_file_is_credited_or_called_generated():
    published, generated = (RECIPES / "data" / "CREDITS.md").read_text(encoding="utf-8").split("## Generated")
    for file in (RECIPES / "data").glob("*.csv"):
        if file.read_text(encoding="utf-8").lower().startswith("# generated"):
            assert re.sub(r"_\d+", "", file.stem) in generated
        else:
            assert file.name in published


def test_the_gallery_shows_every_bundled_recipe():
    pictures = re.findall(r'src="gallery/([^"]+)"', (ROOT / "docs" / "gallery.md").read_text(encoding="utf-8"))
    assert sorted(pictures) == sorted(path.name for path in (ROOT / "docs" / "gallery").glob("*.png"))
    assert {name.partition(".")[0] for name in pictures} == {path.stem for path in RECIPES.glob("*.yaml")}
