"""A report's sections in order: the shared ones, with each task's own among them."""

from evalsheet.card.schema import Card
from evalsheet.report.sections import Sections, shared_sections
from evalsheet.report.sections.additions import Additions
from evalsheet.tasks import TASKS, find_task, tasks_of
from evalsheet.tasks.task import Task


def outline(card: Card) -> Sections:
    """Those that the card asks for. It may name another task's, as a house style does."""
    sections, look = _in_order(tasks_of(card), additions_of(card)), card.report
    return {name: sections[name] for name in look.sections or sections if name in sections and name not in look.omit}


def additions_of(card: Card) -> Additions:
    additions = find_task(card.task).additions
    return additions() if additions else Additions()


def every_section_id() -> list[str]:
    return list(_in_order([find_task(name) for name in TASKS], Additions()))


def _in_order(tasks: list[Task], additions: Additions) -> Sections:
    sections: Sections = {}
    for name, section in shared_sections(additions).items():
        sections[name] = section
        for task in tasks:
            if task.sections_follow == name:
                sections |= task.sections()
    return sections
