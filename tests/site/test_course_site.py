"""The site for a course: released chapters only, the instructor's own without its answers."""

import html
import io
import re
import shutil
import zipfile

from lab import Lab
from support import ROOT, assert_refused, needs, python, write


def texts_in(name, content):
    if content.startswith(b"PK\x03\x04"):  # is_zipfile takes zipimport.pyc for an archive
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from texts_in(f"{name}/{member}", archive.read(member))
    else:
        text = content.decode("utf-8", "replace")
        yield name, html.unescape(re.sub(r"<[^>]+>", "", text)) if name.endswith(".html") else text


def test_a_course_has_its_released_chapters_and_no_answer_of_its_own(
    dice, tmp_path, serve, open_page
):
    needs(shutil.which("npm"), "npm, to build the browser edition")
    answer = (dice / "answers.py").read_text(encoding="utf-8")
    out = tmp_path / "served" / "courses" / "dice"
    write(out / "searchindex.js", "")
    write(out / "chapters" / "05_shoe" / "05_shoe.html", "from an earlier build")
    settings = write(dice.parent / "cardbook.toml", 'extra_chapters = ["20_dice"]')
    course = ["--settings", settings, "--chapters", "1,20", "--no-solutions"]
    done = python("-m", "cardbook.site", out, *course, cwd=ROOT)
    assert done.returncode == 0 and "WARNING:" not in done.stderr, done.stderr

    for folder in ("chapters", "notebooks", "lite/files"):
        assert {path.stem for path in (out / folder).glob("[0-9]*")} == {"01_card", "20_dice"}
    assert "05_shoe" not in (out / "searchindex.js").read_text(encoding="utf-8")
    files = [path for path in out.rglob("*") if path.is_file() and "build" not in path.parts]
    texts = dict(each for path in files for each in texts_in(str(path), path.read_bytes()))
    assert any(".whl/cardbook/" in name for name in texts)
    secret = answer.strip().splitlines()[-1].strip()
    assert [name for name, text in texts.items() if secret in text] == []
    page = texts[str(out / "chapters" / "01_card" / "01_card.html")]
    assert "class Chip" in page and "return self.value * count" not in page

    with serve(out) as address:
        page = open_page(address)
        page.locator("article").get_by_role("link", name="20. ").click()
        with page.context.expect_page() as opened:
            page.get_by_role("link", name="Work on this in your browser").click()
        lab = Lab(opened.value)
        lab.run("from cardbook")
        name = re.search(r"(?:class|def) (\w+)", answer)
        lab.replace(name[0], answer)
        assert "steps pass" in lab.run(f'check("{name[1]}")')
        assert "withheld" in lab.replace("check(", f'solution("{name[1]}")')


def test_a_chapter_that_does_not_exist_is_refused(tmp_path):
    done = python("-m", "cardbook.site", tmp_path / "out", "--no-browser", "--chapters", "1,77")
    assert_refused(done, "there is no chapter 77")
    assert not (tmp_path / "out").exists()
