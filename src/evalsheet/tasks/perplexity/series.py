"""The numbers behind the chart of documents."""

from evalsheet.results.shapes import Column, Shape


class ByDocument(Shape):
    """Quantiles of one model's fit to each document."""

    name = "by_document"
    share: Column
    value: Column
    labels: list[str]
    """The one metric that the values are of."""
    tokens: float | None = None
    """In all the documents. None for a rival with another tokenizer."""

    @property
    def metric(self) -> str:
        return self.labels[0]
