from xml.etree import ElementTree

from matplotlib.figure import Figure

from evalsheet.report.figures.canvas import house_style, to_svg
from evalsheet.report.figures.lettering import with_text
from evalsheet.report.fonts import fonts_for
from evalsheet.report.theme import palette

SVG, LINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"


def lettered(*lines, **style):
    with house_style(fonts_for("".join(lines)), palette()):
        sheet = Figure()
        for line in lines:
            sheet.text(0.5, 0.5, line, **style)
        drawn = to_svg(sheet)
    return ElementTree.fromstring(drawn), ElementTree.fromstring(with_text(drawn))


def test_words_become_text_with_each_letter_where_its_outline_was():
    before, after = lettered("""A  <b> & "é" 5%""", fontweight="bold", rotation=90)
    (text,) = after.iter(f"{SVG}text")
    assert (text.text, text.get("font-weight")) == ("""A  <b> & "é" 5%""", "700")
    assert "rotate(-90)" in text.get("transform")
    places = [use.get("transform", "translate(0 0)") for use in before.iter(f"{SVG}use")]
    assert [f"translate({x} 0)" for x in text.get("x").split()] == places
    assert not list(after.iter(f"{SVG}use"))


def test_a_line_with_another_script_keeps_its_outlines_even_those_that_text_also_used():
    _, after = lettered("ab", "ab שלום")
    assert [text.text for text in after.iter(f"{SVG}text")] == ["ab"]
    used = {use.get(LINK)[1:] for use in after.iter(f"{SVG}use")}
    assert len(used) == 7
    assert used == {path.get("id") for path in after.iter(f"{SVG}path")} - {None}
