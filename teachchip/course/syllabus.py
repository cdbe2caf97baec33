"""A course: lessons in order, week by week."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from teachchip.core.errors import FileError, TeachchipError, did_you_mean
from teachchip.formats.bundled import bundled
from teachchip.formats.text import read_toml

from .lessons import Lesson, load_lesson

COURSE_FILE = "course.toml"


@dataclass(frozen=True)
class Week:
    title: str
    lessons: list[Lesson]


@dataclass(frozen=True)
class Course:
    title: str
    weeks: list[Week]
    credit: str = ""

    @property
    def lessons(self) -> list[Lesson]:
        return [lesson for week in self.weeks for lesson in week.lessons]

    def lesson(self, name: str) -> Lesson:
        """By name, or by its number in the course."""
        names = {lesson.name.casefold(): lesson for lesson in self.lessons}
        found = (names | {str(number): one for number, one in enumerate(self.lessons, 1)}).get(_name(name))
        if found is None:
            raise TeachchipError(f"There is no lesson called '{name}'. {did_you_mean(name, names)}")
        return found


def load_course(source: str | PathLike[str] | None = None) -> Course:
    """The bundled course, or a course file, a folder of lessons or one lesson's file."""
    path = bundled("lessons") if source is None else Path(source)
    if not path.exists():
        raise FileError(path, "there is no such file or folder. Check its name.")
    if path.suffix == ".py":
        only = load_lesson(path)
        return Course(only.title, [Week("", [only])])
    if path.is_file() or (path / COURSE_FILE).exists():
        return _from_file(path if path.is_file() else path / COURSE_FILE)
    if not (files := _lesson_files(path)):
        raise FileError(path, f"holds neither lessons (.py) nor a {COURSE_FILE}. Check the folder.")
    return Course(path.resolve().name, [Week("", [load_lesson(file) for file in files.values()])])


def _name(text: str) -> str:
    return text.casefold().replace("_", "-")


def _lesson_files(folder: Path) -> dict[str, Path]:
    return {_name(path.stem): path for path in sorted(folder.glob("*.py")) if path.name[0] not in "_."}


def _from_file(path: Path) -> Course:
    """Checked by hand, since loading the library that checks scenarios would delay the first screen."""
    plan, files = read_toml(path), _lesson_files(bundled("lessons")) | _lesson_files(path.parent)
    _check_keys(path, plan, ["title", "credit", "week"])
    weeks = []
    for week in plan["week"] if isinstance(plan.get("week"), list) and plan["week"] else [{}]:
        if not isinstance(week, dict) or not _check_keys(path, week, ["title", "lessons"]).get("lessons"):
            raise FileError(
                path, 'needs a [[week]] for each week, each with a line such as lessons = ["ratios"].'
            )
        names = [
            str(name)
            for name in (week["lessons"] if isinstance(week["lessons"], list) else [week["lessons"]])
        ]
        for name in (name for name in names if _name(name) not in files):
            raise FileError(path, f"there is no lesson called '{name}'. {did_you_mean(name, files)}")
        weeks.append(Week(str(week.get("title", "")), [load_lesson(files[_name(name)]) for name in names]))
    return Course(str(plan.get("title", path.resolve().parent.name)), weeks, str(plan.get("credit", "")))


def _check_keys(path: Path, table: dict[str, Any], known: list[str]) -> dict[str, Any]:
    for key in table.keys() - known:
        raise FileError(path, f"there is no setting '{key}'. {did_you_mean(key, known)}")
    return table
