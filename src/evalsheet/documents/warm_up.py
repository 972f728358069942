"""Pay the costs of a first report, where there is time to spare before the results come."""

from contextlib import suppress
from importlib import import_module

from evalsheet.errors import OutputError
from evalsheet.report.figures.canvas import chart, finish, house_style
from evalsheet.report.fonts import fonts_for
from evalsheet.report.pdf import import_weasyprint
from evalsheet.report.templates import compile_templates
from evalsheet.report.theme import palette
from evalsheet.results import Results


def warm_up(*, for_pdf: bool) -> None:
    import_module("evalsheet.documents.html")
    Results.model_rebuild()
    compile_templates()
    with house_style(fonts_for(""), palette()):
        finish(chart("x", "y"))
    if for_pdf:
        with suppress(OutputError):
            import_weasyprint()
