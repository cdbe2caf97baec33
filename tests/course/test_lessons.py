"""Every bundled lesson, from end to end."""

import io
import re
import shlex
from random import Random

import pytest
from click.testing import CliRunner
from rich.console import Console

from teachchip import course
from teachchip.cli import teachchip
from teachchip.core import TeachchipError

COURSE = course.load_course()
each_lesson = pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)


def wrong_answer(question):
    match question:
        case course.Number():
            return str(2 * abs(question.answer) + 7)
        case course.Order():
            return question.model_answer[::-1]
        case course.Genes():
            return next(gene for gene in question.among if gene not in question.answer)
    return next(str(n) for n in range(1, 9) if str(n) not in question.model_answer)


@each_lesson
def test_each_question_has_a_hint_accepts_its_solution_and_rejects_a_wrong_one(lesson):
    fresh = [q.practice(Random(seed)) for q in lesson.questions if q.practice for seed in range(30)]
    assert len(lesson.questions) >= 4
    for question in lesson.questions + fresh:
        assert len(set(question.all_hints)) >= 2 and question.solution
        assert question.check(question.model_answer).outcome == "right"
        assert question.check(wrong_answer(question)).outcome == "wrong"
    for question in (q for q in lesson.questions if isinstance(q, course.Number)):
        for value, reply in question.mistakes.items():
            assert question.check(f"{value:.{question.decimals}f}") == course.Verdict("wrong", reply)


@each_lesson
@pytest.mark.parametrize("colours", ["truecolor", None])
def test_every_screen_fits_80_by_24(lesson, colours):
    display = course.Display(Console(file=io.StringIO(), width=80, height=24, color_system=colours))
    for at, screen in enumerate(lesson.screens):
        lines = display.screen(lesson, at)
        assert len(lines) <= 23, screen.title
        assert not any("…" in segment.text for line in lines for segment in line), screen.title


@each_lesson
def test_it_ends_with_a_recap_and_commands_that_run(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", lambda address: True)
    assert [screen.title for screen in lesson.screens[-2:]] == ["Recap", "Try it yourself"]
    assert set(lesson.prerequisites) <= {one.name for one in COURSE.lessons[: COURSE.lessons.index(lesson)]}
    commands = re.findall("^(teachchip|cd) (.*)", lesson.screens[-1].blocks[-1].source, re.MULTILINE)
    assert commands
    for program, command in commands:
        if program == "cd":
            monkeypatch.chdir(command)
            continue
        done = CliRunner().invoke(teachchip, shlex.split(command))
        assert done.exit_code == 0, done.output


def test_perfect_slides_give_back_the_whole_tree():
    [screen] = [screen for screen in COURSE.lesson("trees").screens if screen.title == "Back to the glass"]
    assert "11 of the tree's 11" in " ".join(screen.blocks[-1].source.split())


def test_the_book_is_offline_and_folds_its_solutions(tmp_path):
    course.write_book(COURSE, tmp_path)
    contents = (tmp_path / "index.html").read_text(encoding="utf-8")
    for lesson in COURSE.lessons:
        page = (tmp_path / f"{lesson.name}.html").read_text(encoding="utf-8")
        assert f'href="{lesson.name}.html"' in contents and "://" not in page
        assert page.count("<details><summary>Solution") == len(lesson.questions)
    assert "data:image/svg+xml" in (tmp_path / "pearson.html").read_text(encoding="utf-8")


HEAD = "from teachchip.course import *\n@lesson('T', minutes=1, goals=[])\ndef steps():\n"
QUESTION = "    yield Number('a', '?', answer=1, hints=['h'], solution='s')\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.py": HEAD + "    yield 1 / 0"}, "a.py, line 4: ZeroDivisionError"),
        ({"a.py": HEAD + "    yield ("}, "a.py, line 4: SyntaxError"),
        ({"a.py": HEAD + QUESTION * 2}, "Two questions have the id 'a'"),
        ({"a.py": HEAD + "    yield recap('x')"}, "yield from"),
        ({"a.py": "x = 1"}, "0 lessons"),
        ({"course.toml": '[[week]]\nlessons = ["ratio"]'}, "Did you mean 'ratios'"),
        ({"course.toml": '[[weeks]]\nlessons = ["ratios"]'}, "Did you mean 'week'"),
    ],
)
def test_an_instructors_mistakes_are_located(write, tmp_path, files, message):
    for name, text in files.items():
        write(name, text)
    with pytest.raises(TeachchipError, match=message):
        assert course.load_course(tmp_path).lessons[0].screens


def test_the_average_difference_by_hand_is_the_engines():
    by_hand, following = COURSE.lesson("probe-summaries").screens[:2]
    assert f"agrees: {by_hand.question.model_answer}." in following.blocks[0].source
