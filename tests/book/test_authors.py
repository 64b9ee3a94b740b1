"""The authors' guide, followed outside the checkout."""

import json

from support import assert_refused, blocks_in, cardbook, checked, graded, python, write


def change(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new))


def test_the_guides_chapter_verifies_as_the_guide_shows(dice):
    done = cardbook("verify", "20_dice", cwd=dice.parent)
    assert done.returncode == 0
    assert f"$ cardbook verify 20_dice\n{done.stdout}" == blocks_in("authors.md", "console")[0]


def test_its_steps_are_pytest_tests(dice):
    assert "2 passed" in python("-m", "pytest", "20_dice", cwd=dice.parent).stdout


def test_a_weak_step_leaves_a_survivor(dice):
    change(dice / "checks.py", "(0, 7)", "(0,)")
    done = cardbook("verify", dice)
    assert done.returncode == 1
    assert (
        "survives: __init__: `if top not in range(1, 7):` -> `if top not in range(1, 8):`"
        in done.stdout
    )


def test_a_wrong_cause_and_a_failing_right_sample_are_faults(dice):
    change(dice / "samples.toml", '"6 - self"', '"5 - self"')
    change(dice / "samples.toml", "top > 6", "top > 5")
    done = cardbook("verify", dice, "--no-mutations")
    assert done.returncode == 1
    assert "must get the cause sum-is-six" in done.stdout
    assert "two comparisons must pass" in done.stdout


def test_a_broken_chapter_is_named(dice):
    assert_refused(cardbook("verify", dice.parent), "no chapter.toml")
    change(dice / "checks.py", "die = ", "die == ")
    assert_refused(cardbook("verify", dice), "cannot load checks.py: NameError")


def test_it_is_handed_out_checked_and_graded(dice, tmp_path):
    cardbook("start", tmp_path / "mine", "--no-open", "--extra", dice, "--chapters", "20")
    path = tmp_path / "mine" / "20_dice.ipynb"
    notebook = json.loads(path.read_text(encoding="utf-8"))
    notebook["cells"][-2]["source"] = (dice / "answers.py").read_text(encoding="utf-8")
    write(path, notebook)
    assert checked(path)["Die"]["status"] == "passed"
    run = python("-m", "pytest", "--nbval-lax", "--nbval-current-env", path, cwd=path.parent)
    assert run.returncode == 0, run.stdout
    write(tmp_path / "class" / "one.ipynb", notebook)
    settings = write(dice.parent / "cardbook.toml", 'extra_chapters = ["20_dice"]')
    assert (
        graded(tmp_path / "class", tmp_path / "out", "--settings", settings)["one"]["points"] == 3
    )
