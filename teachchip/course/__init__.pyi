from .display import Display
from .export import write_book, write_student_record
from .lessons import Heading, Lesson, Steps, lesson, recap, try_it
from .progress import Notebook
from .questions import Choice, Genes, Number, Order, Question, Verdict
from .runner import Runner, next_lesson
from .syllabus import Course, Week, load_course

__all__ = [
    "Choice",
    "Course",
    "Display",
    "Genes",
    "Heading",
    "Lesson",
    "Notebook",
    "Number",
    "Order",
    "Question",
    "Runner",
    "Steps",
    "Verdict",
    "Week",
    "lesson",
    "load_course",
    "next_lesson",
    "recap",
    "try_it",
    "write_book",
    "write_student_record",
]
