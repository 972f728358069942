"""Checks on a report as it prints."""

from support import Page


def squeezed(text):
    return "".join(text.split())


def assert_page_one_is_whole(html, pages):
    last_words = Page(html[: html.index("</header>")]).text.removesuffix("Evidence").rpartition("Evidence")[2][-40:]
    assert squeezed(last_words) in squeezed(pages[0])
    assert ("Contents" in pages[0]) == ('class="early"' in html)
    assert len(pages[1]) > 600
