"""The parts of the card that only people know."""

from evalsheet.card.fields import Part, Prose, Text


class Model(Part):
    shorthand = "summary"
    summary: Prose = None
    version: Text | None = None
    date: Text | None = None
    owner: Text | None = None
    contact: Prose = None
    type: Prose = None
    license: Prose = None
    inputs: Prose = None
    output: Prose = None
    training: Prose = None
    changes: Prose = None
    links: Prose = None


class Use(Part):
    shorthand = "intended"
    intended: Prose = None
    users: Prose = None
    out_of_scope: Prose = None
    oversight: Prose = None


class Datasheet(Part):
    """A name and a period, then the seven headings of Gebru et al. (2021)."""

    shorthand = "name"
    name: Text | None = None
    period: Text | None = None
    motivation: Prose = None
    composition: Prose = None
    collection: Prose = None
    preprocessing: Prose = None
    uses: Prose = None
    distribution: Prose = None
    maintenance: Prose = None


class Data(Part):
    training: Datasheet = Datasheet()
    evaluation: Datasheet = Datasheet()


class Risk(Part):
    shorthand = "risk"
    risk: Text
    mitigation: Prose = None


class Approval(Part):
    shorthand = "name"
    name: Text
    role: Text | None = None
    date: Text | None = None


class Hub(Part):
    """Identifiers on the Hugging Face Hub, for the `hf` format."""

    task: Text | None = None
    dataset: Text | None = None
